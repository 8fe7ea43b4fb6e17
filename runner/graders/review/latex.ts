import path from "node:path";
import { quoteAll } from "@/lib/formats/wording";
import type { AgentFolder } from "../../files/folder-view";

export const MAX_SOURCE_BYTES = 1024 * 1024;
const MAX_INPUTS = 200;
const MAX_DEPTH = 10;

/** What is taken as it stands, an input, an escaped sign, or a comment. */
const PIECES = new RegExp(
  [
    /\\begin\{(?<block>verbatim|lstlisting|minted|comment)\}[^]*?(?:\\end\{\k<block>\}|$)/,
    /\\(?:url|href)\{[^}\n]{0,500}\}/,
    /\\(?:input|include|subfile)\b *(?:\{(?<braced>[^{}\n]{1,200})\}|(?<bare>[\w./-]{1,200}))/,
    /\\[^]/,
    /%.*/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const END = "\\end{document}";

/** A document as a reader would get it: with its inputs in place, and nothing that is not typeset. */
export async function readLatex(view: AgentFolder, main: string, maxChars: number) {
  const files = new Set<string>();
  const unread = new Set<string>();
  let text = "";
  let inputs = 0;

  async function append(name: string, within: string[]): Promise<boolean> {
    const item = await view.find(name);
    if (!item || within.includes(item.name)) return false;
    const source = await view.readText(item.name, MAX_SOURCE_BYTES);
    if (source === null) return false;
    files.add(item.name);
    let at = 0;
    for (const { 0: piece, index, groups } of source.matchAll(PIECES)) {
      if (text.length > maxChars) return true;
      text += source.slice(at, index);
      at = index + piece.length;
      const input = (groups?.braced ?? groups?.bare)?.trim();
      if (input) {
        if (!(await appendInput(input, [...within, item.name]))) unread.add(input);
      } else if (!piece.startsWith("%") && groups?.block !== "comment") text += piece;
    }
    text += source.slice(at);
    return true;
  }

  async function appendInput(input: string, within: string[]): Promise<boolean> {
    if (++inputs > MAX_INPUTS || within.length > MAX_DEPTH) return false;
    const name = path.posix.join(path.posix.dirname(main), input);
    return (await append(`${name}.tex`, within)) || append(name, within);
  }

  await append(main, []);
  // The last, as an input may be a document of its own.
  const end = text.lastIndexOf(END);
  return {
    text: end < 0 ? text : text.slice(0, end + END.length),
    files: [...files],
    notices:
      unread.size > 0 ? [`These inputs of the paper could not be read: ${quoteAll([...unread])}.`] : [],
  };
}

export function titleOfLatex(text: string): string {
  const opening = /\\(?:icml)?title\s{0,9}(?:\[[^\]]{0,300}\])?\s{0,9}\{/.exec(text);
  if (!opening) return "";
  const rest = text.slice(opening.index + opening[0].length).slice(0, 2000);
  let end = 0;
  for (let depth = 1; end < rest.length; end++) {
    if (rest[end] === "\\") end++;
    else if (rest[end] === "{") depth++;
    else if (rest[end] === "}" && --depth === 0) break;
  }
  return rest
    .slice(0, end)
    .replace(/\\(?:thanks|footnote|vspace\*?)\{[^{}]*\}|\\\\(?:\[[^\]]*\])?|~/g, " ")
    .replace(/\\([&%$#_])|\\[a-z]+|[{}$]/gi, "$1");
}
