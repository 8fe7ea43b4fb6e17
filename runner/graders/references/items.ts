import { type Cited, identifiersIn, MAX_CITED_CHARS, plainLatex } from "./cited";

const QUOTED = /^(.{2,}?)[\s,.:]{0,4}["“]([^"“”]{8,400})["”](.*)$/;
const AFTER_YEAR =
  /^(.{2,}?)(?:[\s,.]{0,4}\((?:19|20)\d\d[a-z]?\)[.,:]?|[,.] (?:19|20)\d\d[a-z]?\.) (\S.{7,})$/;
/** A full stop, but for that of an initial which another name follows. */
const AFTER_AUTHORS =
  /^(.{2,}?(?:[^\s.-]{2}|, \p{Lu}(?=\. \p{Lu}(?:[^.,]{20}|\S{0,30} (?!and\b|et\b)\p{Ll}))))\. (\S.{7,})$/u;
const TITLE = /^(.{8,400}?)(?:(?<!\bvs)\. |[.,]$|$|(?<=[?!]) (?=In |arXiv|Proc))(.*)$/;

/** Authors are names, initials and little else. */
const areNames = (text: string) => (text.match(/(?<![\p{L}\p{M}'’-])\p{Ll}{4,}/gu)?.length ?? 0) <= 1;

function split(text: string): [authors: string, title: string, rest: string] | null {
  const [, quoter = "", quoted, after = ""] = QUOTED.exec(text) ?? [];
  if (quoted && areNames(quoter)) return [quoter, quoted, after];
  for (const pattern of [AFTER_YEAR, AFTER_AUTHORS]) {
    const [, authors = "", more = ""] = pattern.exec(text) ?? [];
    const [, title, rest = ""] = TITLE.exec(more) ?? [];
    if (title && areNames(authors) && !/^(?:https?:|doi|arXiv|URL)/i.test(title))
      return [authors, title, rest];
  }
  return null;
}

function citedOf(text: string, parts: ReturnType<typeof split>): Cited {
  const [authors = "", title = "", rest = text] = parts ?? [];
  const { arxiv, doi } = identifiersIn(text);
  return {
    text,
    title: title.replace(/, (?:19|20)\d\d[a-z]?\.?$|[.,]$/, "").trim() || null,
    authors,
    ...{ arxiv, doi, unindexed: !arxiv && identifiersIn(rest).unindexed },
  };
}

/** A reference that is written out, in any of the usual styles. */
export function citedOfText(written: string): Cited {
  const text = written.slice(0, MAX_CITED_CHARS).replace(/\s+/g, " ").trim();
  return citedOf(text, split(text));
}

/** What follows a `\bibitem`. BibTeX's styles put `\newblock` between authors, title and the rest. */
export function citedOfBibitem(latex: string): Cited {
  const blocks = latex.slice(0, MAX_CITED_CHARS).split("\\newblock").map(plainLatex).filter(Boolean);
  const [authors = "", title, ...rest] = blocks;
  const text = blocks.join(" ");
  return title && rest.length > 0 ? citedOf(text, [authors, title, rest.join(" ")]) : citedOfText(text);
}
