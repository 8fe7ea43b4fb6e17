/** A reference, as far as it could be made out. */
export interface Cited {
  text: string;
  title: string | null;
  /** With commas between them. */
  authors: string;
  arxiv: string | null;
  doi: string | null;
  /** Why it cannot be looked up at all. */
  problem?: string;
  /** A web page, a program, a book or a report, which the services need not know. */
  unindexed: boolean;
}

export const MAX_CITED_CHARS = 4000;

const ARXIV =
  /(?:arxiv(?:\.org)?[\s:./]{1,3}(?:preprint |abs\/|pdf\/)?|\babs\/)(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,10}\/\d{7})(?!\d)/i;
const DOI = /\b10\.\d{4,9}\/[^\s"{}\p{Cs}]{1,200}/u;
const UNINDEXED =
  /https?:\/\/(?![\w.]{0,20}(?:arxiv|doi)\.org|openreview\.net|aclanthology\.org)|\b(?:github|blog|tech(?:nical|\.) rep|thesis|documentation|repository|white ?paper|press|wiley|kaufmann|addison|o'reilly|thread|forum)\b|\btechnical report\b/i;

/** `rest` is what a reference says beside its authors and title. */
export function identifiersIn(rest: string): Pick<Cited, "arxiv" | "doi" | "unindexed"> {
  const found = DOI.exec(rest)?.[0].replace(/[.,;\]>]+$/, "");
  const doi = found?.includes("(") ? found : found?.replace(/\).*/, "");
  const arxiv = ARXIV.exec(rest)?.[1] ?? null;
  // arXiv's own DOIs are not Crossref's.
  return {
    arxiv,
    doi: doi && !doi.startsWith("10.48550/") ? doi : null,
    unindexed: !arxiv && UNINDEXED.test(rest),
  };
}

const LETTERS = new Map(
  Object.entries({
    ss: "ß",
    o: "ø",
    O: "Ø",
    l: "ł",
    L: "Ł",
    i: "i",
    j: "j",
    ae: "æ",
    oe: "œ",
    aa: "å",
    AA: "Å",
  }),
);
const ACCENTS = new Map(
  [..."`'^~=u.\"rHvck"].map((sign, at) => [
    sign,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"[at],
  ]),
);
const GREEK = /^(?:alpha|beta|gamma|delta|epsilon|lambda|mu|pi|sigma|tau|phi|chi|ell)$/;

/** LaTeX as the words that it prints. */
export function plainLatex(latex: string): string {
  return latex
    .replace(/\\(?:penalty ?\d+|natexlab\{[a-z]\})/g, "")
    .replace(/\\href\{([^{}]{0,500})\}/g, " $1 ")
    .replace(/\\(ss|ae|oe|aa|AA|[oOlLij])\b ?/g, (_, name: string) => LETTERS.get(name) ?? "")
    .replace(
      /\\(?:([`'^~=."])|([urHvck])(?=[ {])) ?\{?([A-Za-z])\}?/g,
      (_, sign?: string, word?: string, letter = "") =>
        `${letter}${ACCENTS.get(sign ?? word ?? "")}`.normalize(),
    )
    .replace(/``|''/g, '"')
    .replace(/\\([&%$#_])|\\([a-zA-Z]+) ?|\\[-/]|[{}$]/g, (_, sign?: string, name = "") =>
      GREEK.test(name as string) ? `${name} ` : (sign ?? ""),
    )
    .replace(/(?<!\/)~|\\[^]?/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}
