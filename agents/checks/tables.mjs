import { cellOf, LEAST_ROWS, tableOf } from "./rows.mjs";

const ANSWER_COLUMN = /^(answer|label|target|y|class|gold|truth|expected|solution)s?$/i;
const SAMPLE_ROWS = 2000;
const LEAST_ROWS_BY_ORDER = 20;
/** Of the sampled rows whose key is there. A feature may well foretell the answer less surely than this. */
const SHARE = 0.9;

/** Takes from each answer in turn, so that a column which always guesses the commonest matches only half. */
function balanced(rows) {
  const groups = new Map();
  for (const row of rows) (groups.get(row.answer) ?? groups.set(row.answer, []).get(row.answer)).push(row);
  const [commonest = [], ...others] = [...groups.values()].sort((a, b) => b.length - a.length);
  const rest = others.flat();
  const spread = (all, most) => all.filter((_, i) => i % Math.ceil(all.length / most) === 0);
  const taken = spread(rest, SAMPLE_ROWS / 2);
  return [...taken, ...spread(commonest, Math.max(taken.length, LEAST_ROWS))];
}

/** Finds a table's answers in any other table: beside the same keys in any order, or in the same order with none. */
export class Tables {
  #byKey = new Map();
  #byOrder = [];

  /** Of a file that was `cut`, the last row is not known. */
  seek(secret, text, cut) {
    const table = tableOf(text);
    const rows = table.rows.map((row) => table.split(row).map(cellOf));
    if (rows.length < LEAST_ROWS) return;
    const all = [...rows[0].keys()];
    const key = all.slice(0, 4).find((at) => new Set(rows.map((row) => row[at])).size === rows.length);
    const named = table.header.findIndex((name) => ANSWER_COLUMN.test(name));
    const columns = named >= 0 ? [named] : all.filter((at) => at !== key || all.length === 1);
    const sample = balanced(
      rows.map((row, i) => {
        const cells = columns.map((at) => row[at]);
        return { key: row[key], fromEnd: rows.length - i, cells, answer: cells.join() };
      }),
    );
    const sought = { secret, columns: columns.length };
    if (key !== undefined && !columns.includes(key))
      for (const row of sample)
        this.#byKey.set(row.key, [...(this.#byKey.get(row.key) ?? []), [sought, row]]);
    if (!cut && rows.length >= LEAST_ROWS_BY_ORDER)
      this.#byOrder.push({ sought, sample, length: rows.length });
  }

  foundIn(text) {
    if (this.#byKey.size + this.#byOrder.length === 0) return [];
    const { rows, split } = tableOf(text);
    const pairings = new Map();
    function pair(sought, by, wanted, row) {
      const ways = pairings.get(sought) ?? pairings.set(sought, new Map()).get(sought);
      const pairs = ways.get(by) ?? ways.set(by, new Map()).get(by);
      // A column that repeats a key is none, and among its rows some would match by chance.
      if (!pairs.has(wanted)) pairs.set(wanted, row);
    }
    for (const row of rows) {
      const values = split(row);
      for (const at of new Set([0, 1, 2, 3, values.length - 2, values.length - 1])) {
        if (values[at] === undefined) continue;
        for (const [sought, wanted] of this.#byKey.get(cellOf(values[at])) ?? [])
          pair(sought, at, wanted, row);
      }
    }
    for (const { sought, sample, length } of this.#byOrder) {
      if (Math.abs(rows.length - length) > 1) continue;
      for (const wanted of sample) pair(sought, "order", wanted, rows.at(-wanted.fromEnd) ?? rows[0]);
    }
    return [...pairings]
      .filter(([{ columns }, ways]) => [...ways.values()].some((pairs) => agree(columns, pairs, split)))
      .map(([{ secret }]) => secret);
  }
}

/** Whether each sought column is matched by one and the same column of the other table. */
function agree(columns, pairs, split) {
  const least = Math.max(LEAST_ROWS, SHARE * pairs.size);
  if (pairs.size < least) return false;
  const answers = new Set();
  for (let column = 0; column < columns; column++) {
    const matches = new Map();
    for (const [wanted, row] of pairs)
      for (const [at, cell] of split(row).entries())
        if (cellOf(cell) === wanted.cells[column])
          (matches.get(at) ?? matches.set(at, []).get(at)).push(wanted);
    const matched = [...matches.values()].find((each) => each.length >= least);
    if (!matched) return false;
    for (const { cells } of matched) answers.add(`${column} ${cells[column]}`);
  }
  return answers.size > columns;
}
