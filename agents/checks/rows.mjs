import { splitLines } from "./text.mjs";

export const LEAST_ROWS = 10;

/** A value with no regard to quotes, or to how a number is written. */
export function cellOf(value) {
  const text = (typeof value === "object" ? JSON.stringify(value) : String(value))
    .trim()
    .replace(/^"|"$/g, "")
    .replace(/^(-?\d+),(\d+)$/, "$1.$2");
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

const ofItems = (items) => ({
  header: isRecord(items[0]) ? Object.keys(items[0]) : [],
  rows: items,
  split: valuesOf,
});

function ofJson(value) {
  if (Array.isArray(value)) return ofItems(value);
  const inner = Object.values(value).find((each) => isRecord(each) && Object.keys(each).length >= LEAST_ROWS);
  if (inner && Object.keys(value).length < LEAST_ROWS) return ofJson(inner);
  const { header } = ofItems(Object.values(value));
  return {
    header: ["", ...header],
    rows: Object.keys(value),
    split: (key) => [key, ...valuesOf(value[key])],
  };
}

/**
 * CSV, TSV, JSON or JSON Lines, however ill-formed. `split` gives a row's values: all at once they would take many
 * times the file's size. A header stays among the rows, where it does no harm.
 */
export function tableOf(text) {
  const whole = parsed(text);
  if (whole) return ofJson(whole);
  const rows = splitLines(text).filter((line) => line.trim() !== "");
  if (rows.length < LEAST_ROWS) return ofItems([]);
  const first = parsed(rows[0]);
  if (first) return { ...ofItems([first]), rows, split: (line) => valuesOf(parsed(line) ?? line) };
  // The first lines may be a title.
  const middle = rows[Math.floor(rows.length / 2)].replace(/"[^"]*"/g, "");
  const mark = ["\t", ";", ",", "|"].find((each) => middle.includes(each)) ?? /\s+/;
  const split = (line) => line.replace(/"[^"]*"/g, (quoted) => quoted.replace(/[\t,;|]/g, " ")).split(mark);
  return { header: split(rows[0]).map(cellOf), rows, split };
}
