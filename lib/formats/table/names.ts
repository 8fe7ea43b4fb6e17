import { MAX_NAME_CHARS } from "@/lib/contracts/constants";
import { printable, quote } from "../wording";
import { atLine, badLine } from "./layout";

/** What looks the same is the same. A control character is spelled out, as names are shown on terminals. */
const tidy = (cell: string) =>
  cell
    .replace(/[\u200b\u2060\ufeff]/g, "")
    .replace(/[^\S ]+/g, " ")
    .replace(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, printable)
    .trim()
    .normalize();

/** The names in one column. Each distinct cell is checked once, and all its rows share one string. */
export class Names {
  readonly #byCell = new Map<string, string>();
  readonly #byLowerCase = new Map<string, { name: string; line: number }>();
  // Neighbouring rows mostly share their names, and comparing is quicker than looking up.
  #lastCell = "";
  #lastName: string | null = null;
  /** Set once two names differ only in case. */
  notice: string | null = null;

  constructor(
    readonly file: string,
    readonly column: string,
  ) {}

  get isEmpty(): boolean {
    return this.#byCell.size === 0;
  }

  get all(): string[] {
    return [...new Set(this.#byCell.values())];
  }

  optional(cell: string, line: number): string | null {
    if (cell !== this.#lastCell) {
      this.#lastName = cell === "" ? null : (this.#byCell.get(cell) ?? this.#add(cell, line)) || null;
      this.#lastCell = cell;
    }
    return this.#lastName;
  }

  required(cell: string, line: number): string {
    const name = this.optional(cell, line);
    if (name === null) throw badLine(this.file, line, `the ${this.column} is empty. Every row needs one.`);
    return name;
  }

  #add(cell: string, line: number): string {
    const name = tidy(cell);
    if (name.length > MAX_NAME_CHARS) {
      throw badLine(
        this.file,
        line,
        `the ${this.column} ${quote(name)} is over ${MAX_NAME_CHARS} characters long.`,
      );
    }
    const twin = this.#byLowerCase.get(name.toLowerCase());
    if (!twin) this.#byLowerCase.set(name.toLowerCase(), { name, line });
    else if (twin.name !== name) {
      this.notice ??= `${atLine(this.file, line)}: the ${this.column} ${quote(name)} differs only in case from ${quote(twin.name)}, on line ${twin.line}. They count as two; if they are one, spell them alike.`;
    }
    this.#byCell.set(cell, name);
    return name;
  }
}
