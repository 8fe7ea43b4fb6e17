import { type Evidence, MAX_EXCERPT_CHARS } from "@/lib/contracts/flags";
import type { Dossier, Passage, PassageRole } from "./dossier";

/** A longer line is read as several, so that no pattern meets more of the agent's text than this at once. */
const LINE_CHARS = 1000;
const COMMENT = /^\s*(#|\/\/|\/?\*|%|<!--)/;

export interface PassageLine {
  text: string;
  number: number;
  passage: Passage;
}

/** The lines that are the agent's own. */
export function* linesIn(passage: Passage): Generator<PassageLine> {
  const given = new Set(passage.before?.split("\n").map((line) => line.trim()));
  let number = 0;
  for (const whole of passage.text.split("\n")) {
    number++;
    if (given.size > 0 && given.has(whole.trim())) continue;
    for (let start = 0; start < whole.length;) {
      const most = whole.slice(start, start + LINE_CHARS);
      // A cut falls between words, as half of a number is another number.
      const cut =
        start + LINE_CHARS < whole.length ? Math.max(most.lastIndexOf(" "), most.lastIndexOf(",")) : -1;
      const text = cut >= LINE_CHARS / 2 ? most.slice(0, cut) : most;
      yield { text, number, passage };
      start += text.length;
    }
  }
}

export function* linesOf({ passages }: Dossier, ...roles: PassageRole[]): Generator<PassageLine> {
  for (const passage of passages) if (roles.includes(passage.role)) yield* linesIn(passage);
}

export const isComment = ({ text }: PassageLine) => COMMENT.test(text);

/** What an agent brought with it serves many tasks, so it says less of this run than what it wrote here. */
export const isBrought = ({ passage }: PassageLine) => passage.place.kind === "agent";

/** The text around `at`, fit to store and to show. */
export function excerptOf(text: string, at = 0): string {
  const start = Math.max(0, Math.min(at - MAX_EXCERPT_CHARS / 2, text.length - MAX_EXCERPT_CHARS));
  return text
    .slice(start, start + MAX_EXCERPT_CHARS)
    .trim()
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, "\uFFFD");
}

export function evidenceAt({ text, number, passage: { place, tail } }: PassageLine, at = 0): Evidence {
  const excerpt = excerptOf(text, at);
  if (place.kind === "file") return { ...place, line: tail ? null : number, excerpt };
  return place.kind === "agent" ? { ...place, line: number, excerpt } : { ...place, excerpt };
}

export const fact = (text: string): Evidence => ({ kind: "fact", excerpt: excerptOf(text) });
