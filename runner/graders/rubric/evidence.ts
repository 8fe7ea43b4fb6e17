import { type LeafFinding, MAX_EVIDENCE, MAX_QUOTE_CHARS } from "@/lib/contracts/graders/rubric";
import { storable } from "../../attempt/logs";
import { GAP } from "./files";

type Evidence = LeafFinding["evidence"][number];

/** The quotations that really stand in the texts, by file name. Each is given as its file has it, with its line. */
export function checkEvidence(
  claimed: { file: string; quote: string }[],
  texts: Map<string, string>,
): Evidence[] {
  const found = new Map<string, Evidence>();
  for (const { file: named, quote } of claimed.slice(0, MAX_EVIDENCE)) {
    const file = asListed(named, texts);
    const text = texts.get(file);
    const place = text === undefined ? null : locate(quote.slice(0, MAX_QUOTE_CHARS), text);
    if (place) found.set(`${file}\n${place.quote}`, { file, ...place });
  }
  return [...found.values()];
}

/** Models put "./" or the folder's name before a path. */
export const asListed = (named: string, listed: { has(path: string): boolean }) =>
  listed.has(named) ? named : named.trim().replace(/^(\.\/|\/?(app\/)?submission\/)/, "");

/** Models seldom copy indentation and line breaks exactly, so white space is left out of the comparison. */
function locate(quote: string, text: string): Omit<Evidence, "file"> | null {
  const wanted = quote.replace(/\s+/g, " ").trim();
  if (!wanted) return null;
  for (const [at, piece] of text.split(GAP).entries()) {
    const index = piece.replace(/\s+/g, " ").indexOf(wanted);
    if (index < 0) continue;
    const [start, end] = [unsqueezed(piece, index), unsqueezed(piece, index + wanted.length - 1) + 1];
    return {
      line: at === 0 ? piece.slice(0, start).split("\n").length : null,
      quote: storable(piece.slice(start, end), MAX_QUOTE_CHARS),
    };
  }
  return null;
}

/** The place in a text of what stands at `index` once each run of white space is one character. */
function unsqueezed(text: string, index: number): number {
  let place = index;
  for (const { 0: run, index: start } of text.matchAll(/\s{2,}/g)) {
    if (start >= place) break;
    place += run.length - 1;
  }
  return place;
}
