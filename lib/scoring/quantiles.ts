function swap(values: Float64Array, i: number, j: number): void {
  const held = values[i]!;
  values[i] = values[j]!;
  values[j] = held;
}

/** Moves the value of this rank into place, with none larger before it and none smaller after it. */
function select(values: Float64Array, rank: number): number {
  let first = 0;
  let last = values.length - 1;
  while (first < last) {
    const pivot = values[rank]!;
    let i = first;
    let j = last;
    while (i <= j) {
      while (values[i]! < pivot) i++;
      while (values[j]! > pivot) j--;
      if (i <= j) swap(values, i++, j--);
    }
    if (j < rank) first = i;
    if (rank < i) last = j;
  }
  return values[rank]!;
}

/** The value at a position among the ranks, which need not be a whole number. Reorders `values`. */
function valueAt(values: Float64Array, position: number): number {
  const rank = Math.floor(position);
  const below = select(values, rank);
  if (rank === position) return below;
  let above = Infinity;
  for (let i = rank + 1; i < values.length; i++) if (values[i]! < above) above = values[i]!;
  return below + (above - below) * (position - rank);
}

/** Linear between the two nearest ranks, as NumPy's default is. Reorders `values`. */
export function interpolatedQuantile(values: Float64Array, level: number): number {
  return valueAt(values, level * (values.length - 1));
}

const SCOUTS = 400;

// Allocating this anew would take longer than the pass that fills it.
let ends = new Float64Array(0);

/**
 * The interpolated quantiles `tail` and `1 - tail`. The first few values show roughly where the tails begin, so
 * that one pass can set aside the middle, and only the rest needs ranking. A wrong guess costs only time.
 */
export function tailQuantiles(values: Float64Array, tail: number): [low: number, high: number] {
  const scouts = values.slice(0, SCOUTS);
  const reach = Math.min(2 * tail + 0.01, 0.5);
  const [from, to] = [interpolatedQuantile(scouts, reach), interpolatedQuantile(scouts, 1 - reach)];
  if (ends.length !== values.length) ends = new Float64Array(values.length);
  let lows = 0;
  let highs = values.length;
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    if (value <= from) ends[lows++] = value;
    else if (value >= to) ends[--highs] = value;
  }
  const [low, high] = [tail * (values.length - 1), (1 - tail) * (values.length - 1)];
  return [
    low + 1 < lows ? valueAt(ends.subarray(0, lows), low) : valueAt(values.slice(), low),
    high >= highs ? valueAt(ends.subarray(highs), high - highs) : valueAt(values.slice(), high),
  ];
}

/** The smallest value whose cumulative share of the weight reaches the level. Reorders both arrays alike. */
export function weightedQuantile(values: Float64Array, weights: Float64Array, level: number): number {
  let wanted = level * weights.reduce((sum, weight) => sum + weight, 0);
  let first = 0;
  let end = values.length;
  for (;;) {
    const pivot = values[(first + end) >> 1]!;
    let equalFrom = first;
    let aboveFrom = end;
    let weightBelow = 0;
    let weightEqual = 0;
    for (let i = first; i < aboveFrom;) {
      if (values[i]! < pivot) {
        weightBelow += weights[i]!;
        swap(values, i, equalFrom);
        swap(weights, i++, equalFrom++);
      } else if (values[i]! > pivot) {
        swap(values, i, --aboveFrom);
        swap(weights, i, aboveFrom);
      } else {
        weightEqual += weights[i++]!;
      }
    }
    if (wanted <= weightBelow && equalFrom > first) {
      end = equalFrom;
    } else if (wanted > weightBelow + weightEqual && aboveFrom < end) {
      wanted -= weightBelow + weightEqual;
      first = aboveFrom;
    } else {
      return pivot;
    }
  }
}
