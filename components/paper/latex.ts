/** Beyond these a page gets slow, so the rest is shown with less care. */
const MAX_LINES = 5000;
const MAX_MARKS = 30_000;

export interface SourceLine {
  number: number;
  kind: "prose" | "heading" | "subheading" | "code" | "comment";
  /** Whether an empty line stands before it. */
  apart: boolean;
  /** The words and the markup by turns, from the words. Joined, they are the line. */
  pieces: string[];
}

export interface LatexLayout {
  preamble: SourceLine[];
  body: SourceLine[];
  /** All that follows the last line that is laid out. */
  rest: string;
}

const MARKUP = /((?:\\(?:begin|end|label)\{[^{}]{0,80}\}|\\[a-zA-Z]+\*?|\\\\|(?<!\\)[{}$~])+)/;
const GRID = /\\(begin|end)\{(?:tabular|longtable|verbatim|lstlisting|algorithmic|tikzpicture)/g;

function kindOf(line: string): SourceLine["kind"] {
  if (/^\s*%/.test(line)) return "comment";
  if (/^\s*\\(title|section|chapter)\b/.test(line)) return "heading";
  return /^\s*\\(sub)+section\b/.test(line) ? "subheading" : "prose";
}

/** A source's lines, each under its own number. Nothing is typeset or left out, so what is read is what was reviewed. */
export function layOut(text: string, isLatex: boolean): LatexLayout {
  const all = text.split("\n");
  const lines: SourceLine[] = [];
  let [at, marks, grids] = [0, 0, 0];
  for (; at < all.length && lines.length < MAX_LINES; at++) {
    const line = all[at]!;
    if (line.trim() === "") continue;
    const kind = isLatex ? kindOf(line) : "prose";
    const wasInGrid = grids > 0;
    if (isLatex && kind !== "comment")
      for (const [, edge] of line.matchAll(GRID)) grids = Math.max(0, grids + (edge === "begin" ? 1 : -1));
    const split = isLatex && kind !== "comment" && marks < MAX_MARKS ? line.split(MARKUP) : [line];
    marks += split.length;
    lines.push({
      number: at + 1,
      kind: kind === "prose" && (wasInGrid || grids > 0) ? "code" : kind,
      apart: all[at - 1]?.trim() === "",
      pieces: marks < MAX_MARKS ? split : [line],
    });
  }
  const start = isLatex
    ? lines.findIndex(({ number }) => /^\s*\\begin\{document\}/.test(all[number - 1]!))
    : 0;
  return {
    preamble: lines.slice(0, Math.max(start, 0)),
    body: lines.slice(Math.max(start, 0)),
    rest: all.slice(at).join("\n").trim(),
  };
}
