/** A larger group of units has too many patterns of counts to be worth tabulating. */
const MAX_GROUP = 5;
const GROUPS_A_PASS = 8;

/** Eight groups of units, which one pass over the resamples adds up. */
interface Pass {
  /** Each group's units, and the distinct patterns of counts that they have, `MAX_GROUP` to a pattern. */
  groups: { first: number; end: number; patterns: Uint8Array }[];
  /** Room for the sum of every pattern of every group. */
  table: Float64Array;
  /** For each resample, its eight places in the table, two to a word. */
  places: Int32Array;
}

/**
 * Resamples as rows of counts: in row r, unit u was picked `cells[r * units + u]` times.
 * Six bits hold a count: one unit being picked 64 times has a probability below 1 / 64!.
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
      const places = new Int32Array((this.rows * GROUPS_A_PASS) / 2);
      let size = 0;
      const groups = Array.from({ length: GROUPS_A_PASS }, (_, slot) => {
        const [first, end] = [edge(pass * GROUPS_A_PASS + slot), edge(pass * GROUPS_A_PASS + slot + 1)];
        const patterns = this.#findPatterns(first, end, (row, pattern) => {
          places[4 * row + (slot >> 1)]! |= (size + pattern) << (16 * (slot & 1));
        });
        size += patterns.length / MAX_GROUP;
        return { first, end, patterns };
      });
      return { groups, table: new Float64Array(size), places };
    });
  }

  #findPatterns(first: number, end: number, found: (row: number, pattern: number) => void): Uint8Array {
    const { cells, rows, units } = this;
    const known = new Map<number, number>();
    const patterns: number[] = [];
    for (let row = 0, at = 0; row < rows; row++, at += units) {
      let key = 0;
      for (let unit = first; unit < end; unit++) key = (key << 6) | cells[at + unit]!;
      let pattern = known.get(key);
      if (pattern === undefined) {
        known.set(key, (pattern = known.size));
        for (let unit = first; unit < first + MAX_GROUP; unit++)
          patterns.push(unit < end ? cells[at + unit]! : 0);
      }
      found(row, pattern);
    }
    return new Uint8Array(patterns);
  }
}

function fillTable({ groups, table }: Pass, terms: Float64Array): void {
  let place = 0;
  for (const { first, end, patterns: counts } of groups) {
    const term = (index: number) => (first + index < end ? terms[first + index]! : 0);
    const [a, b, c, d, e] = [term(0), term(1), term(2), term(3), term(4)];
    for (let at = 0; at < counts.length; at += MAX_GROUP) {
      table[place++] =
        counts[at]! * a +
        counts[at + 1]! * b +
        counts[at + 2]! * c +
        counts[at + 3]! * d +
        counts[at + 4]! * e;
    }
  }
}

/** Written out, and with two places to a word, this runs three times as fast as a loop over the groups. */
function addUp(totals: Float64Array, table: Float64Array, places: Int32Array): void {
  for (let row = 0; row < totals.length; row++) {
    const at = row << 2;
    const a = places[at]!;
    const b = places[at | 1]!;
    const c = places[at | 2]!;
    const d = places[at | 3]!;
    const left = table[a & 0xffff]! + table[a >>> 16]! + (table[b & 0xffff]! + table[b >>> 16]!);
    const right = table[c & 0xffff]! + table[c >>> 16]! + (table[d & 0xffff]! + table[d >>> 16]!);
    totals[row]! += left + right;
  }
}
