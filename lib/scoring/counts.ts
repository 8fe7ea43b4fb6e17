/** A larger group of units has too many patterns of counts to be worth tabulating. */
const MAX_GROUP = 5;
const GROUPS_A_PASS = 10;
const WORDS = GROUPS_A_PASS / 2;

/** Ten groups of units, which one pass over the resamples adds up. */
interface Pass {
  /**
   * How to fill the table. Each place holds an earlier one plus one unit's term times its count, and place 0 holds
   * nothing. A step is that earlier place in its low half, and the count above it. A unit's steps end at `end`.
   */
  steps: Int32Array;
  units: { unit: number; end: number }[];
  table: Float64Array;
  /** For each resample, its ten places in the table, two to a word. */
  places: Int32Array;
}

/**
 * Resamples as rows of counts: in row r, unit u was picked `cells[r * units + u]` times.
 * A byte holds a count: one unit being picked 256 times has a probability below 1 / 256!.
 */
export class Counts {
  readonly rows: number;
  #passes: Pass[] | undefined;

  constructor(
    readonly cells: Uint8Array,
    readonly units: number,
  ) {
    this.rows = cells.length / units;
  }

  /**
   * For each resample, the sum of every unit's term times its count. This is where a large board's time goes.
   * Among 10,000 resamples a group has only about a thousand patterns, so each is summed once and then looked up.
   */
  sums(terms: Float64Array): Float64Array {
    const totals = new Float64Array(this.rows);
    for (const pass of (this.#passes ??= this.#plan())) {
      fillTable(pass, terms);
      addUp(totals, pass.table, pass.places);
    }
    return totals;
  }

  #plan(): Pass[] {
    const passes = Math.ceil(this.units / (MAX_GROUP * GROUPS_A_PASS));
    const edge = (group: number) => Math.floor((group * this.units) / (passes * GROUPS_A_PASS));
    return Array.from({ length: passes }, (_, pass) => {
      const places = new Int32Array(this.rows * WORDS);
      const steps = [0];
      const units: Pass["units"] = [];
      for (let slot = 0; slot < GROUPS_A_PASS; slot++) {
        const group = pass * GROUPS_A_PASS + slot;
        const reached = new Int32Array(this.rows);
        for (let unit = edge(group); unit < edge(group + 1); unit++) {
          this.#extend(reached, unit, steps);
          units.push({ unit, end: steps.length });
        }
        reached.forEach((place, row) => (places[WORDS * row + (slot >> 1)]! |= place << (16 * (slot & 1))));
      }
      return { steps: Int32Array.from(steps), units, table: new Float64Array(steps.length), places };
    });
  }

  /** Moves each resample on to the place that also holds this unit, adding a step for each new pattern. */
  #extend(reached: Int32Array, unit: number, steps: number[]): void {
    const { cells, rows, units } = this;
    const earlier = steps.length;
    // For each count, where each earlier place leads. No step leads to place 0.
    const known: Uint16Array[] = [];
    for (let row = 0; row < rows; row++) {
      const count = cells[row * units + unit]!;
      if (count === 0) continue;
      const from = reached[row]!;
      const leads = (known[count] ??= new Uint16Array(earlier));
      reached[row] = leads[from] ||= steps.push(from | (count << 16)) - 1;
    }
    if (steps.length > 2 ** 16) throw new Error("A pass has more patterns than a place can number.");
  }
}

function fillTable({ steps, units, table }: Pass, terms: Float64Array): void {
  let place = 1;
  for (const { unit, end } of units) {
    const term = terms[unit]!;
    for (; place < end; place++) {
      const step = steps[place]!;
      table[place] = table[step & 0xffff]! + (step >> 16) * term;
    }
  }
}

/** Written out, and with two places to a word, this runs three times as fast as a loop over the groups. */
function addUp(totals: Float64Array, table: Float64Array, places: Int32Array): void {
  for (let row = 0, at = 0; row < totals.length; row++, at += 5) {
    const a = places[at]!;
    const b = places[at + 1]!;
    const c = places[at + 2]!;
    const d = places[at + 3]!;
    const e = places[at + 4]!;
    const left = table[a & 0xffff]! + table[a >>> 16]! + (table[b & 0xffff]! + table[b >>> 16]!);
    const right = table[c & 0xffff]! + table[c >>> 16]! + (table[d & 0xffff]! + table[d >>> 16]!);
    totals[row]! += left + right + (table[e & 0xffff]! + table[e >>> 16]!);
  }
}
