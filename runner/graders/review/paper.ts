import path from "node:path";
import { formatCount } from "@/lib/contracts/amounts";
import type { PaperFinding } from "@/lib/contracts/graders/review";
import { AgentFolder } from "../../files/folder-view";
import { oneLine, sendable, storable } from "../../text";
import { differenceOf } from "./agreement";
import { MAX_SOURCE_BYTES, readLatex, titleOfLatex } from "./latex";
import { MAX_PDF_BYTES, readPdf } from "./pdf";

const MAX_CHARS = 200_000;

export interface Paper {
  finding: PaperFinding;
  /** Its own files, which are no evidence for it. */
  files: string[];
}

type Source = Pick<PaperFinding, "format" | "text"> & { title: string; files: string[]; notices: string[] };

/** The first of `names` that holds any text. A PDF beside a source is only compared with it. */
export async function findPaper(
  workspace: string,
  names: readonly string[],
  signal: AbortSignal,
): Promise<Paper | null> {
  const view = await AgentFolder.of(workspace);
  const pdfText = async (name: string) => {
    const item = await view.find(name);
    const fits = item && !item.isFolder && item.bytes <= MAX_PDF_BYTES;
    return fits ? readPdf(path.join(workspace, item.name), MAX_CHARS, signal) : null;
  };

  for (const name of names) {
    const isPdf = name.endsWith(".pdf");
    const source = isPdf ? plain((await pdfText(name)) ?? "", name) : await readSource(view, name);
    if (source.text.trim() === "") continue;

    const { format, text, files, notices } = source;
    if (text.length > MAX_CHARS)
      notices.push(`Only the first ${formatCount(MAX_CHARS)} characters of the paper are reviewed.`);
    const pdfName = name.replace(/\.\w+$/, ".pdf");
    const pdf = (await view.find(pdfName))?.isFolder === false ? pdfName : null;
    if (pdf && !isPdf) {
      const typeset = await pdfText(pdf);
      const difference = typeset
        ? differenceOf(text.slice(0, MAX_CHARS), typeset)
        : "no text could be read from it";
      if (difference)
        notices.push(
          `The PDF does not match the paper's source: ${difference}. The source is what is reviewed.`,
        );
    }
    const finding: PaperFinding = {
      ...{ kind: "paper", key: "", source: name, pdf, format },
      title: oneLine(source.title, 500) || null,
      text: sendable(text, MAX_CHARS),
      notices: notices.map((notice) => storable(notice, 500)),
    };
    return { finding, files: [...new Set([...files, ...names, pdfName])] };
  }
  return null;
}

async function readSource(view: AgentFolder, name: string): Promise<Source> {
  if (name.endsWith(".tex")) {
    const latex = await readLatex(view, name, MAX_CHARS);
    return { ...latex, format: "latex", title: titleOfLatex(latex.text) };
  }
  const source = plain((await view.readText(name, MAX_SOURCE_BYTES)) ?? "", name);
  if (!name.endsWith(".md")) return source;
  return { ...source, format: "markdown", title: /^# (.*)/m.exec(source.text)?.[1] ?? "" };
}

function plain(text: string, name: string): Source {
  return { format: "text", text, title: /\S.*/.exec(text)?.[0] ?? "", files: [name], notices: [] };
}
