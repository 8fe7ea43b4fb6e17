import { type LeafFinding, MAX_LEAF_EVIDENCE, MAX_QUOTE_CHARS } from "@/lib/contracts/graders/rubric";
import { escapeRegExp } from "@/lib/contracts/regexp";
import { storable } from "../../text";
import { GAP } from "./files";

type Evidence = LeafFinding["evidence"][number];

/** The quotations that really stand in the texts, by file name. Each is given as its file has it, with its line. */
export function checkEvidence(
  claimed: { file: string; quote: string }[],
  texts: Map<string, string>,
): Evidence[] {
  const found = new Map<string, Evidence>();
  for (const { file: named, quote } of claimed.slice(0, MAX_LEAF_EVIDENCE)) {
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
  const words = quote.match(/\S+/g);
  if (!words) return null;
  const wanted = new RegExp(words.map(escapeRegExp).join("\\s+"));
  for (const [at, piece] of text.split(GAP).entries()) {
    const found = wanted.exec(piece);
    if (!found) continue;
    return {
      line: at === 0 ? piece.slice(0, found.index).split("\n").length : null,
      quote: storable(found[0], MAX_QUOTE_CHARS),
    };
  }
  return null;
}
