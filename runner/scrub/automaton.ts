import { formsOf } from "./forms";
import { readingsOf } from "./symbols";

/** States nearest the root, where nearly all bytes are read, have a row in a table. The rest are only linked. */
export const TABLED_STATES = 2048;

/** More filler than this between two characters, and they are not parts of one secret. */
const USUAL_GAP = 64;

interface Pattern {
  symbols: Buffer;
  /** Its secret's place in `names`, from 1. */
  secret: number;
}

/**
 * Aho and Corasick's automaton over every form of every secret: the time for a byte depends neither on how many
 * there are nor on what they hold. States are numbered level by level, so a state's children are neighbours.
 */
export class Automaton {
  readonly names: string[];
  readonly maxGap: number;
  readonly maxDepth: number;
  readonly table: Int32Array;
  /** How many symbols of some form a state has read. */
  readonly depth: Int32Array;
  /** The secret of a form that ends at a state, or 0. */
  readonly found: Int32Array;
  readonly #symbol: Uint8Array;
  readonly #firstChild: Int32Array;
  readonly #fallback: Int32Array;

  constructor(secrets: readonly (readonly [name: string, value: string])[]) {
    this.names = secrets.map(([name]) => name);
    const distinct = new Map<string, Pattern>();
    let gap = 0;
    for (const [index, [, value]] of secrets.entries()) {
      for (const reading of formsOf(value).flatMap(readingsOf)) {
        gap = Math.max(gap, reading.gap);
        distinct.set(reading.symbols.toString("latin1"), { symbols: reading.symbols, secret: index + 1 });
      }
    }
    distinct.delete("");
    const patterns = [...distinct.values()].sort((a, b) => a.symbols.compare(b.symbols));
    const room = patterns.reduce((sum, { symbols }) => sum + symbols.length, 2);

    this.maxGap = USUAL_GAP + gap;
    this.maxDepth = patterns.reduce((most, { symbols }) => Math.max(most, symbols.length), 1);
    this.table = new Int32Array(Math.min(room, TABLED_STATES) * 256);
    this.depth = new Int32Array(room);
    this.found = new Int32Array(room);
    this.#symbol = new Uint8Array(room);
    this.#firstChild = new Int32Array(room);
    this.#fallback = new Int32Array(room);
    this.#grow(patterns, room);
  }

  next(state: number, symbol: number): number {
    for (; state >= TABLED_STATES; state = this.#fallback[state]!) {
      for (let child = this.#firstChild[state]!; child < this.#firstChild[state + 1]!; child++)
        if (this.#symbol[child] === symbol) return child;
    }
    return this.table[(state << 8) | symbol]!;
  }

  /** The state for what a form that has just ended leaves unfinished. */
  afterMatch(state: number): number {
    while (state !== 0 && this.#firstChild[state] === this.#firstChild[state + 1])
      state = this.#fallback[state]!;
    return state;
  }

  /** Each state stands for the sorted patterns from `from` up to `to`, which begin alike. */
  #grow(patterns: Pattern[], room: number): void {
    const from = new Int32Array(room);
    const to = new Int32Array(room).fill(patterns.length, 0, 1);
    let count = 1;
    for (let state = 0; state < count; state++) {
      const depth = this.depth[state]!;
      const fallback = this.#fallback[state]!;
      const tabled = state < TABLED_STATES;
      this.found[state] = this.found[fallback]!;
      this.#firstChild[state] = count;
      if (tabled) this.table.copyWithin(state << 8, fallback << 8, (fallback + 1) << 8);

      for (let index = from[state]!; index < to[state]!; index++) {
        const { symbols, secret } = patterns[index]!;
        const symbol = symbols[depth];
        if (symbol === undefined) {
          this.found[state] = secret;
          continue;
        }
        if (count === this.#firstChild[state] || this.#symbol[count - 1] !== symbol) {
          this.#symbol[count] = symbol;
          this.depth[count] = depth + 1;
          this.#fallback[count] = state === 0 ? 0 : this.next(fallback, symbol);
          if (tabled) this.table[(state << 8) | symbol] = count;
          from[count++] = index;
        }
        to[count - 1] = index + 1;
      }
    }
    this.#firstChild[count] = count;
  }
}
