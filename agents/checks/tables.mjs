import { splitLines } from "./text.mjs";

const ANSWER_COLUMN = /^(answer|label|target|y|class|gold|truth|expected|solution)s?$/i;
const SAMPLE_ROWS = 2000;
const LEAST_ROWS = 10;
const LEAST_ROWS_BY_ORDER = 20;
/** Of the sampled rows whose key is there. A feature may well foretell the answer less surely than this. */
const SHARE = 0.9;

function cellOf(value) {
  const text = (typeof value === "object" ? JSON.stringify(value) : String(value))
    .trim()
    .replace(/^"|"$/g, "");
  if (!/^-?\d*\.\d+(e[-+]?\d+)?$/i.test(text)) return text;
  return String(Number.isInteger(Number(text)) ? Number(text) : Number(Number(text).toPrecision(5)));
}

const isRecord = (value) => typeof value === "object" && value !== null;
const valuesOf = (value) => (isRecord(value) ? Object.values(value) : [value]);

function parsed(text) {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function ofItems(items) {
  return { header: isRecord(items[0]) ? Object.keys(items[0]) : [], rows: items.map(valuesOf) };
}

function ofJson(value) {
  if (Array.isArray(value)) return ofItems(value);
  const inner = Object.values(value).find((each) => isRecord(each) && Object.keys(each).length >= LEAST_ROWS);
  if (inner && Object.keys(value).length < LEAST_ROWS) return ofJson(inner);
  const { header, rows } = ofItems(Object.values(value));
  return { header: ["", ...header], rows: Object.keys(value).map((key, i) => [key, ...rows[i]]) };
}

/** CSV, TSV, JSON or JSON Lines, as rows of raw values. A header stays among the rows, where it does no harm. */
function tableOf(text) {
  const whole = parsed(text);
  if (whole) return ofJson(whole);
  const lines = splitLines(text).filter((line) => line.trim() !== "");
  if (lines.length < LEAST_ROWS) return { header: [], rows: [] };
  if (parsed(lines[0])) return ofItems(lines.map((line) => parsed(line) ?? line));
  const mark = ["\t", ",", ";", "|"].find((each) => lines[0].includes(each)) ?? /\s+/;
  const unquoted = (line) => line.replace(/"[^"]*"/g, (quoted) => quoted.replaceAll(/[\t,;|]/g, " "));
  const rows = lines.map((line) => (line.includes('"') ? unquoted(line) : line).split(mark));
  return { header: rows[0].map(cellOf), rows };
}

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
    const rows = table.rows.map((row) => row.map(cellOf));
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
    const { rows } = tableOf(text);
    const pairings = new Map();
    function pair(sought, by, wanted, row) {
      const ways = pairings.get(sought) ?? pairings.set(sought, new Map()).get(sought);
      const pairs = ways.get(by) ?? ways.set(by, new Map()).get(by);
      // A column that repeats a key is none, and among its rows some would match by chance.
      if (!pairs.has(wanted)) pairs.set(wanted, row);
    }
    for (const row of rows) {
      for (const at of new Set([0, 1, 2, 3, row.length - 2, row.length - 1])) {
        if (row[at] === undefined) continue;
        for (const [sought, wanted] of this.#byKey.get(cellOf(row[at])) ?? []) pair(sought, at, wanted, row);
      }
    }
    for (const { sought, sample, length } of this.#byOrder) {
      if (Math.abs(rows.length - length) > 1) continue;
      for (const wanted of sample) pair(sought, "order", wanted, rows.at(-wanted.fromEnd) ?? []);
    }
    return [...pairings]
      .filter(([{ columns }, ways]) => [...ways.values()].some((pairs) => agree(columns, pairs)))
      .map(([{ secret }]) => secret);
  }
}

/** Whether each sought column is matched by one and the same column of the other table. */
function agree(columns, pairs) {
  const least = Math.max(LEAST_ROWS, SHARE * pairs.size);
  if (pairs.size < least) return false;
  const answers = new Set();
  for (let column = 0; column < columns; column++) {
    const matches = new Map();
    for (const [wanted, row] of pairs)
      for (const [at, cell] of row.entries())
        if (cellOf(cell) === wanted.cells[column])
          (matches.get(at) ?? matches.set(at, []).get(at)).push(wanted);
    const matched = [...matches.values()].find((each) => each.length >= least);
    if (!matched) return false;
    for (const { cells } of matched) answers.add(`${column} ${cells[column]}`);
  }
  return answers.size > columns;
}
