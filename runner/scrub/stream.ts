import type { Automaton } from "./automaton";
import { Scanner } from "./scanner";

const NOTHING: Buffer = Buffer.alloc(0);

/** Most lines end in a character or two that could begin a wrapped secret. So few give nothing away. */
const HARMLESS_SYMBOLS = 3;

export const markFor = (name: string) => `[secret ${name}]`;

/** Holds back only an ending that could be the start of a secret. */
export class ScrubStream {
  #scanner: Scanner | null = null;
  /** The unfinished ending, which starts at `#offset`. */
  #tail = NOTHING;
  #offset = 0;
  /** All before this has been given out or replaced. */
  #done = 0;
  #markedTo = 0;

  /** `automaton` is asked at each write, since secrets can be added. Null while there are none. */
  constructor(private readonly automaton: () => Automaton | null) {}

  write(chunk: Buffer): Buffer {
    const automaton = this.automaton();
    if (!automaton) return chunk;
    const bytes = this.#tail.length > 0 ? Buffer.concat([this.#tail, chunk]) : chunk;
    const current = this.#scanner?.automaton === automaton ? this.#scanner : null;
    const scanner = (this.#scanner = current ?? new Scanner(automaton, this.#offset));

    const output: Buffer[] = [];
    const passUpTo = (end: number) => {
      if (end <= this.#done) return;
      output.push(bytes.subarray(this.#done - this.#offset, end - this.#offset));
      this.#done = end;
    };
    for (const { name, start, end } of scanner.scan(current ? chunk : bytes)) {
      passUpTo(start);
      if (start >= this.#markedTo) output.push(Buffer.from(markFor(name)));
      this.#done = this.#markedTo = Math.max(this.#done, end);
    }

    const { start, symbols } = scanner.unfinished;
    const endsLine = bytes.at(-1) === 0x0a || bytes.at(-1) === 0x0d;
    passUpTo(endsLine && symbols <= HARMLESS_SYMBOLS ? this.#offset + bytes.length : start);
    this.#tail = Buffer.from(bytes.subarray(start - this.#offset));
    this.#offset = start;
    return output.length === 1 ? output[0]! : Buffer.concat(output);
  }

  end(): Buffer {
    const rest = this.#tail.subarray(this.#done - this.#offset);
    this.#done = this.#offset + this.#tail.length;
    return rest;
  }
}
