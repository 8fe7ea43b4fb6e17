/** Units are summed four at a time. A larger group has too many patterns of counts to be worth tabulating. */
const GROUP = 4;

interface Group {
  /** The distinct patterns of counts that its units have, end to end. */
  patterns: Uint8Array;
  /** Which of them each resample has. */
  ofRow: Uint16Array;
  /** Room for each pattern's sum. */
  sums: Float64Array;
}

/**
 * Resamples as rows of counts: in row r, unit u was picked `cells[r * units + u]` times.
 * A byte holds a count: one unit being picked 256 times has a probability below 1 / 256!.
 */
export class Counts {
  readonly rows: number;
  #groups: Group[] | undefined;

  constructor(
    readonly cells: Uint8Array,
    readonly units: number,
  ) {
    this.rows = cells.length / units;
  }

  /**
   * For each resample, the sum of every unit's term times its count. This is where a large board's time goes.
   * Among 10,000 resamples a group has only a few hundred patterns, so each is summed once and then looked up.
   */
  sums(terms: Float64Array): Float64Array {
    const groups = (this.#groups ??= Array.from({ length: Math.ceil(this.units / GROUP) }, (_, index) =>
      this.#groupFrom(index * GROUP),
    ));
    groups.forEach((group, index) => sumPatterns(group, terms.subarray(index * GROUP)));
    const totals = new Float64Array(this.rows);
    let at = 0;
    for (; at + 3 < groups.length; at += 4)
      addFour(totals, groups[at]!, groups[at + 1]!, groups[at + 2]!, groups[at + 3]!);
    for (; at < groups.length; at++) addOne(totals, groups[at]!);
    return totals;
  }

  #groupFrom(first: number): Group {
    const { cells, rows, units } = this;
    const size = Math.min(GROUP, units - first);
    const known = new Map<number, number>();
    const patterns: number[] = [];
    const ofRow = new Uint16Array(rows);
    for (let row = 0, at = first; row < rows; row++, at += units) {
      let key = 0;
      for (let unit = 0; unit < size; unit++) key = (key << 8) | cells[at + unit]!;
      let pattern = known.get(key);
      if (pattern === undefined) {
        known.set(key, (pattern = known.size));
        for (let unit = 0; unit < GROUP; unit++) patterns.push(unit < size ? cells[at + unit]! : 0);
      }
      ofRow[row] = pattern;
    }
    return { patterns: Uint8Array.from(patterns), ofRow, sums: new Float64Array(known.size) };
  }
}

function sumPatterns({ patterns, sums }: Group, [a = 0, b = 0, c = 0, d = 0]: Float64Array): void {
  for (let pattern = 0, at = 0; pattern < sums.length; pattern++, at += GROUP) {
    sums[pattern] = patterns[at]! * a + patterns[at + 1]! * b + patterns[at + 2]! * c + patterns[at + 3]! * d;
  }
}

function addOne(totals: Float64Array, { sums, ofRow }: Group): void {
  for (let row = 0; row < totals.length; row++) totals[row]! += sums[ofRow[row]!]!;
}

/** As `addOne` four times, with a quarter of the passes over the totals. */
function addFour(
  totals: Float64Array,
  { sums: a, ofRow: inA }: Group,
  { sums: b, ofRow: inB }: Group,
  { sums: c, ofRow: inC }: Group,
  { sums: d, ofRow: inD }: Group,
): void {
  for (let row = 0; row < totals.length; row++) {
    totals[row]! += a[inA[row]!]! + b[inB[row]!]! + (c[inC[row]!]! + d[inD[row]!]!);
  }
}
