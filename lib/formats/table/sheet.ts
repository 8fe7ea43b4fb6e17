import { Refusal } from "@/lib/contracts/errors";
import { compareText } from "@/lib/scoring";
import { decodeText } from "../text";
import { formatBytes, printable, quote, quoteAll } from "../wording";
import { delimitedRows } from "./delimited";
import { jsonRows, looksLikeJson } from "./json-rows";
import { badLine, type Layout, type VisitRows, whatItNeeds } from "./layout";
import { Names } from "./names";
import { isNoNumber, isNotGiven, isPlain, NumberHabits, readNumber, shortDecimal } from "./numbers";

export const MAX_TABLE_BYTES = 256 * 2 ** 20;

const WORKBOOK_SIGNATURES = ["PK\x03\x04", "\xd0\xcf\x11\xe0"];

/** A CSV, TSV or JSON table as someone saved it, read by the columns of one layout. */
export class Sheet<Columns extends readonly string[]> {
  readonly file: string;
  readonly #rows: VisitRows;
  readonly #delimiter: string | null = null;
  readonly #notices: (string | null)[] = [];
  readonly #names: Names[] = [];
  /** No number holds a comma, so a point is a decimal point. That is most files, and spares them a second pass. */
  readonly #pointsOnly: boolean;
  #habits: NumberHabits | undefined;

  constructor(
    bytes: Uint8Array,
    name: string,
    readonly layout: Layout<Columns>,
  ) {
    const file = (this.file = printable(name));
    if (bytes.length > MAX_TABLE_BYTES) {
      throw new Refusal(
        "too-large",
        `${file} is over ${formatBytes(MAX_TABLE_BYTES)}, the limit for a table.`,
      );
    }
    if (WORKBOOK_SIGNATURES.includes(String.fromCharCode(...bytes.subarray(0, 4)))) {
      throw new Refusal(
        "invalid",
        `${file} is a workbook or an archive, not a table in text. Save the sheet as CSV.`,
      );
    }
    const { text, notice } = decodeText(bytes, file);
    if (!/\S/.test(text)) throw new Refusal("invalid", `${file} is empty. ${whatItNeeds(layout)}`);
    this.#notices.push(notice);
    if (looksLikeJson(text)) this.#rows = jsonRows(text, file, layout);
    else ({ rows: this.#rows, delimiter: this.#delimiter } = delimitedRows(text, file, layout));
    const commaInNumber = (this.#delimiter ?? ",") === "," ? /"[^",\n]*\d,\d/ : /\d,\d/;
    this.#pointsOnly = !commaInNumber.test(text);
  }

  eachRow(visit: (cells: { [Index in keyof Columns]: string }, line: number) => void): void {
    const ignored = [...this.#rows(visit as (cells: unknown, line: number) => void)].sort(compareText);
    if (ignored.length === 0) return;
    this.#notices.push(
      `${this.file}: ignored the column${ignored.length > 1 ? "s" : ""} ${quoteAll(ignored)}.`,
    );
  }

  names(column: Columns[number]): Names {
    const names = new Names(this.file, column);
    this.#names.push(names);
    return names;
  }

  /** The cell as JavaScript spells a number; null where it holds none. `lenient` also takes "N/A" for none. */
  spelled(cell: string, column: Columns[number], line: number, lenient = true): string | null {
    if (this.#pointsOnly && isPlain(cell)) return cell;
    const reading = readNumber(cell, this.#numberHabits);
    if ("spelled" in reading) return reading.spelled;
    if (isNoNumber(cell) || (lenient && isNotGiven(cell))) return null;
    throw this.bad(line, `the ${column} ${quote(cell)} ${reading.problem}`);
  }

  number(cell: string, column: Columns[number], line: number, lenient = true): number | null {
    if (cell === "") return null;
    const short = this.#pointsOnly ? shortDecimal(cell) : NaN;
    if (!Number.isNaN(short)) return short;
    const value = Number(this.spelled(cell, column, line, lenient) ?? NaN);
    return Number.isFinite(value) ? value + 0 : null;
  }

  bad(line: number, problem: string): Refusal {
    return badLine(this.file, line, problem);
  }

  notices(): string[] {
    return [...this.#notices, ...this.#names.map((names) => names.notice)].filter(
      (notice) => notice !== null,
    );
  }

  readonly #numberHabits = (): NumberHabits => {
    if (this.#habits) return this.#habits;
    const habits = new NumberHabits(this.#delimiter === ";" ? "," : null);
    const numeric = this.layout.numeric.map((column) => this.layout.columns.indexOf(column));
    this.#rows((cells) => {
      for (const column of numeric) habits.note(cells[column]!);
    });
    return (this.#habits = habits);
  };
}
