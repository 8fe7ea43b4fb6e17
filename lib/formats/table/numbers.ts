type Mark = "." | ",";

const OTHER = { ".": ",", ",": "." } as const;

const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** Such as 1,234 or 1.234: its one mark could stand for decimals or for thousands. */
const EITHER_WAY = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

export const isPlain = (cell: string) => PLAIN.test(cell);

const POWERS = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/**
 * Up to 15 digits with at most one point, as nearly every cell is; NaN for anything else. Both sides of the
 * division are exact, so it rounds as `Number` does, in a quarter of the time.
 */
export function shortDecimal(cell: string): number {
  if (cell.length > 15) return NaN;
  let digits = 0;
  let point = -1;
  for (let at = 0; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (cell[at] === "." && point < 0 && at > 0) point = at;
    else return NaN;
  }
  return point < 0 ? digits : digits / POWERS[cell.length - 1 - point]!;
}

/** The number in JavaScript's spelling, if it can be read with this decimal mark. */
function spelledWith(mark: Mark, text: string): string | null {
  const grouping =
    mark === "." ? /^[-+]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?=\.|$)/ : /^[-+]?[1-9]\d{0,2}(?:[. '’]\d{3})+(?=,|$)/;
  const ungrouped = text.replace(grouping, (whole) => whole.replace(/[^-+\d]/g, ""));
  const spelled = ungrouped.replace(mark, ".");
  return !ungrouped.includes(OTHER[mark]) && PLAIN.test(spelled) ? spelled : null;
}

const tidy = (text: string) =>
  text
    .replace(/[\u2010-\u2013\u2212]/g, "-")
    .replace(/\s/g, " ")
    .replace(/^'/, "");

/** How a whole file writes its numbers, so that no row's meaning depends on the rows before it. */
export class NumberHabits {
  readonly #decimal = new Set<Mark>();
  readonly #thousands = new Set<Mark>();

  /** `usual` is the decimal mark that goes with the file's delimiter, where there is one. */
  constructor(readonly usual: Mark | null) {}

  note(cell: string): void {
    const text = tidy(cell);
    const marks = ([".", ","] as const).filter((mark) => spelledWith(mark, text) !== null);
    if (marks.length !== 1) return;
    const mark = marks[0]!;
    this.#decimal.add(mark);
    if (text.includes(OTHER[mark])) this.#thousands.add(OTHER[mark]);
  }

  /** The decimal mark of a number whose only mark is `seen`; null where the file does not settle it. */
  decimalMark(seen: Mark): Mark | null {
    if (this.#thousands.has(seen)) return this.#decimal.has(seen) ? null : OTHER[seen];
    if (this.#decimal.has(OTHER[seen])) return null;
    return seen === "." || this.#decimal.has(seen) || seen === this.usual ? seen : null;
  }
}

export type NumberReading = { spelled: string } | { problem: string };

/** `habits` costs a pass over the file, so it is asked only for a number that reads two ways. */
export function readNumber(cell: string, habits: () => NumberHabits): NumberReading {
  const text = tidy(cell);
  if (EITHER_WAY.test(text)) {
    const mark = habits().decimalMark(text.includes(".") ? "." : ",");
    if (mark) return { spelled: spelledWith(mark, text)! };
    const [small, large] = [text.replace(",", "."), text.replace(/[.,]/, "")];
    return {
      problem: `could mean ${small} or ${large}. Write every number with one decimal mark, and none for thousands.`,
    };
  }
  const spelled = PLAIN.test(text) ? text : (spelledWith(".", text) ?? spelledWith(",", text));
  if (spelled !== null) return { spelled };
  if (/\d ?%$/.test(text)) {
    return { problem: "is a percentage, and 12% could mean 0.12 or 12. Write plain numbers, on one scale." };
  }
  if (/^#.+[!?]$|^#N\/A$/.test(text))
    return { problem: "is a spreadsheet's error. Mend the formula, or empty the cell." };
  return { problem: "is not a number. Write one, or leave the cell empty if there is none." };
}

/** One unit in the last written place. */
export function precisionOf(spelled: string): number {
  const [digits = "", exponent = "0"] = spelled.toLowerCase().split("e");
  return Number(`1e${Number(exponent) - (digits.split(".")[1]?.length ?? 0)}`);
}

/** How programs write a missing or non-finite number. */
export const isNoNumber = (cell: string) => /^(|[-+−]?(nan|inf|infinity|∞)|na|<na>|null|none)$/i.test(cell);

/** How people write one. In a score it leaves open whether the run failed or was never made. */
export const isNotGiven = (cell: string) => /^(#?n\/a|n\.a\.|[-–—−?]+)$/i.test(cell);
