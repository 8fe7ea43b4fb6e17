import type { Stated } from "./stated";

export interface NumberPlace {
  file: string;
  line: number;
  value: string;
}

export interface Sought extends Pick<Stated, "digits" | "power" | "percent"> {
  /** Where it stands as it is written, and where as a fraction for a percentage, or the reverse. */
  asWritten?: NumberPlace;
  rescaled?: NumberPlace;
}

interface Waiting {
  sought: Sought;
  as: "asWritten" | "rescaled";
}

const VALUE =
  /(?<![A-Za-z\d_.]|\d[:/-](?=\d\d\b(?!\.)))(?:\d{1,20}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,3})?(?!\d|\.\d|:\d\d)|\n/g;

/** A value that ends in 5 may be rounded either way, and binary fractions blur where it ends. */
const HALF = 0.5 + 1e-6;

/** Tables often leave out the percent sign, so a decimal from 1 to 100 may be a percentage too. */
function rescaledPower({ digits, power, percent }: Sought): number | null {
  const value = digits * 10 ** power;
  if (percent || (power < 0 && value > 1 && value <= 100)) return power - 2;
  return power < 0 && value <= 1 ? power + 2 : null;
}

/** Notes, for each number that is sought, the first value that rounds to it. It keeps nothing else of the files. */
export class Sieve {
  /** By the worth of a number's last digit, and then by its digits. */
  readonly #waiting = new Map<number, Map<number, Waiting[]>>();

  constructor(all: readonly Sought[]) {
    for (const sought of all) {
      this.#add(sought.power, { sought, as: "asWritten" });
      const power = rescaledPower(sought);
      if (power !== null) this.#add(power, { sought, as: "rescaled" });
    }
  }

  /** Gives the number of the line on which the text ends. */
  pour(text: string, file: string, firstLine: number): number {
    let line = firstLine;
    for (const [value] of text.matchAll(VALUE)) {
      if (value === "\n") {
        line++;
        continue;
      }
      const amount = Number(value);
      for (const [step, byDigits] of this.#waiting) {
        const steps = amount / step;
        const [low, high] = [Math.ceil(steps - HALF), Math.floor(steps + HALF)];
        if (!byDigits.has(low) && (low === high || !byDigits.has(high))) continue;
        for (const digits of [low, high]) {
          for (const { sought, as } of byDigits.get(digits) ?? []) sought[as] = { file, line, value };
          byDigits.delete(digits);
        }
      }
    }
    return line;
  }

  #add(power: number, waiting: Waiting): void {
    const byDigits = this.#waiting.get(10 ** power) ?? new Map<number, Waiting[]>();
    const { digits } = waiting.sought;
    if (!byDigits.get(digits)?.push(waiting)) byDigits.set(digits, [waiting]);
    this.#waiting.set(10 ** power, byDigits);
  }
}
