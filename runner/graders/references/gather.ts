import path from "node:path";
import { MB } from "@/lib/contracts/amounts";
import type { PaperFinding } from "@/lib/contracts/graders/review";
import { quote } from "@/lib/formats/wording";
import type { AgentFolder } from "../../files/folder-view";
import { citedOfEntry, readBibtex } from "./bibtex";
import type { Cited } from "./cited";
import { citedOfBibitem } from "./items";
import { listedReferences, typedReferences } from "./lists";

const MAX_REFERENCES = 200;
const MAX_BIB_FILES = 5;
const MAX_BIB_BYTES = 2 * MB;

const BIBITEM = /\\bibitem\s{0,9}(?:\[[^\]]{0,2000}\])?\s{0,9}\{([^{}]{0,200})\}/;
const CITE = /\\[a-zA-Z]{0,9}[cC]ite[a-z]{0,9}\*?(?:\[[^\]]{0,200}\]){0,2}\{([^{}]{1,2000})\}/g;
const BIB_FILES = /\\(?:bibliography|addbibresource)\{([^{}]{1,500})\}/g;

export type CitingPaper = Pick<PaperFinding, "source" | "format" | "text">;

/** Only those that are listed are made out, which bounds the work on a paper that has thousands. */
type Lazy = () => Cited;

const namesIn = (text: string, pattern: RegExp) =>
  [
    ...new Set(
      [...text.matchAll(pattern)].flatMap(([, names = ""]) => names.split(",").map((name) => name.trim())),
    ),
  ].filter((name) => name !== "" && !name.includes("#"));

const dangling =
  (key: string, problem: string): Lazy =>
  () => ({
    ...{ text: `\\cite{${key}}`, title: null, authors: "", arxiv: null, doi: null, unindexed: false },
    problem,
  });

function bibitems(latex: string): Map<string, Lazy> {
  const [, ...parts] = (latex.split("\\end{thebibliography}")[0] ?? "").split(BIBITEM);
  const items = new Map<string, Lazy>();
  for (let at = 0; at < parts.length; at += 2)
    items.set(parts[at]!.trim().toLowerCase(), () => citedOfBibitem(parts[at + 1] ?? ""));
  return items;
}

function bibtexEntries(sources: string[], keys: string[]): Map<string, Lazy> {
  const entries = readBibtex(sources.join("\n"));
  const wanted = keys.includes("*") ? [...entries.keys()] : keys.map((key) => key.toLowerCase());
  return new Map(
    wanted.flatMap((key) => {
      const entry = entries.get(key);
      return entry ? [[key, () => citedOfEntry(entry)]] : [];
    }),
  );
}

async function ofLatex({ source, text }: CitingPaper, view: AgentFolder): Promise<Lazy[]> {
  const { dir, name: stem } = path.posix.parse(source);
  const beside = (name: string) => view.readText(path.posix.join(dir, name), MAX_BIB_BYTES);
  const keys = namesIn(text, CITE);
  const named = namesIn(text, BIB_FILES)
    .slice(0, MAX_BIB_FILES)
    .map((name) => name.replace(/(?:\.bib)?$/, ".bib"));
  const bibs = await Promise.all(named.map(beside));

  let items = bibitems(text);
  // The paper may hold its own .bib, in filecontents.
  if (items.size === 0) items = bibtexEntries([text, ...bibs.map((bib) => bib ?? "")], keys);
  if (items.size === 0) items = bibitems((await beside(`${stem}.bbl`)) ?? "");
  const typed = items.size === 0 ? typedReferences(text) : [];
  if (typed.length > 0) return typed;
  if (items.size === 0) items = bibtexEntries([(await beside("references.bib")) ?? ""], keys);

  const missing = named.find((_, at) => bibs[at] === null);
  const problem = missing
    ? `The paper cites this key, and its ${quote(missing)} is not in the workspace.`
    : "The paper cites this key, and its bibliography has no entry for it.";
  const unmet = keys.filter((key) => key !== "*" && !items.has(key.toLowerCase()));
  return [...items.values(), ...unmet.map((key) => dangling(key, problem))];
}

/** The references that a reader of the paper would see, and the keys that lead to none. */
export async function gatherReferences(
  paper: CitingPaper,
  view: AgentFolder,
): Promise<{ total: number; cited: Cited[] }> {
  const all = paper.format === "latex" ? await ofLatex(paper, view) : listedReferences(paper.text);
  return { total: all.length, cited: all.slice(0, MAX_REFERENCES).map((read) => read()) };
}
