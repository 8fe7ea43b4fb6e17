import { type Automaton, TABLED_STATES } from "./automaton";
import { FILLER, isEscapeLetter, SYMBOLS } from "./symbols";

/** Offsets count from the start of all that was scanned. No match starts before an earlier one does. */
export interface SecretMatch {
  name: string;
  start: number;
  end: number;
}

/** Finds secrets in bytes that come piece by piece. It keeps none of the bytes. */
export class Scanner {
  /** Where the latest symbols stood: a ring. */
  readonly #places: Float64Array;
  #slot = 0;
  #state = 0;
  #before = 0;

  constructor(
    readonly automaton: Automaton,
    private offset = 0,
  ) {
    this.#places = new Float64Array(2 ** Math.ceil(Math.log2(automaton.maxDepth + 1)));
  }

  /** Begins again, on other bytes. */
  reset(): this {
    this.offset = this.#state = this.#before = 0;
    return this;
  }

  scan(bytes: Uint8Array): SecretMatch[] {
    const { automaton, offset } = this;
    const { table, found, maxGap } = automaton;
    const places = this.#places;
    const wrap = places.length - 1;
    const matches: SecretMatch[] = [];
    let slot = this.#slot;
    let state = this.#state;
    let before = this.#before;
    let last = Math.max(this.#placeOf(1) - offset, -maxGap - 1) | 0;

    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index]!;
      const symbol = SYMBOLS[byte]!;
      const skipped = symbol === FILLER || isEscapeLetter(before, byte);
      before = byte;
      if (skipped) continue;
      if (index - last > maxGap) state = 0;
      last = index;
      places[slot] = offset + index;
      slot = (slot + 1) & wrap;
      state = state < TABLED_STATES ? table[(state << 8) | symbol]! : automaton.next(state, symbol);
      if (found[state] === 0) continue;

      // It starts where the longest unfinished form does, which may be the whole of what this is a part of.
      const start = places[(slot - automaton.depth[state]!) & wrap]!;
      const end = offset + index + 1;
      const previous = matches.at(-1);
      if (previous && start < previous.end) previous.end = end;
      else matches.push({ name: automaton.names[found[state]! - 1]!, start, end });
      state = automaton.afterMatch(state);
    }

    this.#slot = slot;
    this.#state = bytes.length - last > maxGap ? 0 : state;
    this.#before = before;
    this.offset += bytes.length;
    return matches;
  }

  /** The end of what was scanned that could still become a match: where it starts, and how many symbols it has. */
  get unfinished(): { start: number; symbols: number } {
    const symbols = this.automaton.depth[this.#state]!;
    return { start: symbols === 0 ? this.offset : this.#placeOf(symbols), symbols };
  }

  #placeOf(symbolsAgo: number): number {
    return this.#places[(this.#slot - symbolsAgo) & (this.#places.length - 1)]!;
  }
}
