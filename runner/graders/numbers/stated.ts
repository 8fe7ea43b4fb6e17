import type { PaperFinding } from "@/lib/contracts/graders/review";
import { oneLine } from "../../text";
import { blankOut } from "./blank";

/** A number that a paper states, without its sign. Its value is `digits` × 10 ^ `power`. */
export interface Stated {
  written: string;
  line: number;
  context: string;
  digits: number;
  power: number;
  percent: boolean;
}

const NUMBER = new RegExp(
  [
    // Not the tail of a name, such as GPT-3.5 or F_1.
    /(?<![\p{L}\d_.^]|\p{L}-|[_^]\{-?)/u,
    /(?<whole>[1-9]\d{0,2}(?:(?:,|\{,\}|\\,)\d{3}){1,4}(?!\d)|\d{1,12}|(?=\.\d))(?:\.(?<fraction>\d{1,12}))?/u,
    /(?:[eE](?<e>[-+]?\d{1,2})|[ $]{0,2}(?:\\times|\\cdot|×)[ $]{0,2}10\^\{?(?<ten>-?\d{1,2})\}?)?/u,
    /(?!\d|\.\d)(?<percent>[$} ]{0,2}\\?%)?/u,
  ]
    .map(({ source }) => source)
    .join(""),
  "gu",
);

/** Commands that are often typed with no space before a number. */
const GLUED = /\\(?:pm|times|approx|sim|le|leq|ge|geq|to|uparrow|downarrow)(?=[\d.])(?!10\^)/g;
const UNIT = /^(?:x|s|ms|us|ns|h|min|pp|[KMG]i?B)\b/;
const BOUND = /(?:[<>≤≥]|\\[lg]eq?)[ ${}~]{0,4}$/;
const AROUND = 70;

/** A whole number is mostly a count, a setting or a year, unless it is a percentage or has many digits. */
function couldBeResult(value: number, digits: string): boolean {
  const isYear = /^(19|20)\d\d$/.test(digits);
  return (
    !isYear && !Number.isInteger(Math.log2(value)) && digits.replace(/\D/g, "").replace(/0+$/, "").length >= 3
  );
}

/** The numbers of a paper that could be results, in its order. */
export function statedNumbers(paper: Pick<PaperFinding, "format" | "text">): Stated[] {
  const blanked = blankOut(paper);
  const text = blanked.replace(GLUED, (command) => " ".repeat(command.length));
  const stated: Stated[] = [];
  let [line, lineStart] = [1, 0];
  let lineEnd = text.indexOf("\n");

  for (const { 0: match, index, groups = {} } of text.matchAll(NUMBER)) {
    const { whole = "", fraction = "", percent } = groups;
    const exponent = groups.e ?? groups.ten;
    const end = index + match.length;
    const after = text.slice(end, end + 8);
    const digits = Number(whole.replace(/\D/g, "") + fraction);
    const isName = !percent && /^\p{L}/u.test(after) && !UNIT.test(after);
    const isLevel = Boolean(percent) && /^[ ~]CIs?\b|^ confid/.test(after);
    if (isName || isLevel || BOUND.test(blanked.slice(Math.max(0, index - 9), index))) continue;
    if (!fraction && !percent && !couldBeResult(digits, whole)) continue;

    for (; lineEnd >= 0 && lineEnd < index; line++) {
      lineStart = lineEnd + 1;
      lineEnd = text.indexOf("\n", lineStart);
    }
    const around = [
      Math.max(lineStart, index - AROUND),
      Math.min(lineEnd < 0 ? Infinity : lineEnd, end + AROUND),
    ];
    stated.push({
      written: match.replace(/\\times|\\cdot/, "×").replace(/[\\{}$ ]/g, ""),
      line,
      context: oneLine(paper.text.slice(...around), 200),
      digits,
      power: Number(exponent ?? 0) - fraction.length,
      percent: Boolean(percent),
    });
  }
  return stated;
}
