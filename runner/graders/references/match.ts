import type { Cited } from "./cited";

/** A work as a service records it. */
export interface Work {
  title: string;
  authors: string[];
  url: string | null;
}

/** `same`, or else how the work falls short of it, from the nearest miss to none at all. */
export const LIKENESSES = ["same", "other-authors", "similar-title", "unrelated"] as const;
export type Likeness = (typeof LIKENESSES)[number];

const SAME_TITLE = 0.92;
const SIMILAR_TITLE = 0.7;
/** A shorter title could be that of many works, or a phrase in another's. */
const DISTINCT_WORDS = 4;

const PLAIN = new Map(Object.entries({ ß: "ss", ø: "o", ł: "l", ı: "i", æ: "ae", œ: "oe", đ: "d" }));

export function wordsOf(text: string): string[] {
  const bare = text
    .slice(0, 4000)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]/gu, "");
  return bare.replace(/[ßøłıæœđ]/g, (letter) => PLAIN.get(letter) ?? "").match(/[\p{L}\d]+/gu) ?? [];
}

const lettersOf = (text: string) => wordsOf(text).join("");

/** Dice's coefficient over runs of three letters, which hyphens, spaces and spelling barely move. */
function similarity(one: string, other: string): number {
  const [a, b] = [one, other].map((text) => {
    const letters = ` ${lettersOf(text)} `;
    return new Set(Array.from(letters.slice(2), (_, at) => letters.slice(at, at + 3)));
  }) as [Set<string>, Set<string>];
  return (2 * [...a].filter((run) => b.has(run)).length) / (a.size + b.size || 1);
}

/** Null where the two cannot be compared: one names no authors, or only a company or a team. */
function sharesAuthors(cited: string, recorded: string[]): boolean | null {
  const names = cited
    .split(/[,;&]|\band\b/)
    .filter((name) => /\p{L}{2}/u.test(name.replace(/\bet al\b/, "")));
  const isGroup =
    names.length === 1 && /team|AI\b|consortium|collaboration|google|meta\b|anthropic|nvidia/i.test(cited);
  if (names.length === 0 || recorded.length === 0 || isGroup) return null;
  const words = new Set(wordsOf(cited));
  const shared = recorded.filter((name) => words.has(wordsOf(name).at(-1) ?? "")).length;
  return 2 * shared >= Math.min(names.length, recorded.length);
}

export function likenessOf(cited: Cited, work: Work): Likeness {
  const authors = sharesAuthors(cited.authors || cited.text, work.authors);
  const isDistinct = wordsOf(work.title).length >= DISTINCT_WORDS;
  const near = similarity(cited.title ?? "", work.title);
  if (near >= SAME_TITLE) return authors !== false ? "same" : isDistinct ? "other-authors" : "unrelated";
  // The title may not have been told from the rest, or either may lack its subtitle.
  const mainTitles = [cited.title ?? "", work.title].map((title) => lettersOf(title.split(":")[0] ?? ""));
  const lacksSubtitle =
    mainTitles[0] === lettersOf(work.title) || mainTitles[1] === lettersOf(cited.title ?? "");
  const isWithin = isDistinct && !cited.title && lettersOf(cited.text).includes(lettersOf(work.title));
  if (isWithin || (authors && lacksSubtitle)) return "same";
  return authors && near >= SIMILAR_TITLE ? "similar-title" : "unrelated";
}
