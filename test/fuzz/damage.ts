import fc from "fast-check";
import { parse, stringify } from "smol-toml";

const choose = (list, number) => list[number % list.length];

const PIECES = [
  ..."\"'`[]{}()<>=.,;:|#%$&*\\/\t\n\r\0 “-1aé",
  ...["\u202e", "\u001b[31m", "\ufeff", "\\u0000", "\\ud800", "\\\n", "${", "- ", "../", '{"a":', "a."],
];
const WORDS = [
  ...[
    "",
    "0",
    "-0",
    "-1",
    "1e308",
    "1e999",
    "5e-324",
    "9".repeat(30),
    "NaN",
    "inf",
    "null",
    "true",
    "[]",
    "{}",
  ],
  ...["__proto__", "constructor", "toString", "1979-05-27", "0000-00-00", "*a", "&a", "!!binary", "..", "/"],
];
const VALUES = [
  ...[undefined, null, true, 0, -1, 0.5, 2 ** 31, 1e308, -1e308, 5e-324, [], {}, [null], [[]], [{}]],
  ...[
    "",
    " ",
    "\0",
    "\ud800",
    "a\nb",
    "\u001b[31m",
    "x".repeat(5000),
    "__proto__",
    "constructor",
    "../a",
    "(",
  ],
  ...["2026-02-31", "+275760-09-13T00:00:00Z", { toString: 1 }, { constructor: { a: 1 } }, new Date(0)],
];

const splice = (bytes, at, removed, added) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + removed)]);

function changeLines(bytes, change) {
  const lines = bytes.toString("latin1").split("\n");
  change(lines);
  return Buffer.from(lines.join("\n"), "latin1");
}

function changeWord(bytes, where, wordFor) {
  const words = [...bytes.toString("latin1").matchAll(/[\w.-]+/g)];
  if (words.length === 0) return bytes;
  const { index, 0: word } = choose(words, where);
  return splice(bytes, index, word.length, wordFor(words.map(([each]) => each)));
}

const placesIn = (value) =>
  value && typeof value === "object"
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

const JSON_LINES = {
  parse: (text) =>
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  stringify: (rows) => rows.map((row) => JSON.stringify(row)).join("\n"),
};

/** The file stays well formed, so that the damage gets past its parser. */
function changeValue(bytes, where, which) {
  for (const format of [JSON, JSON_LINES, { parse, stringify }]) {
    try {
      const document = format.parse(String(bytes));
      const [holder, key] = choose(placesIn(document), where);
      holder[key] = choose(VALUES, which);
      return Buffer.from(format.stringify(document));
    } catch {
      // It is not in this format, or the format cannot hold that value.
    }
  }
  return changeWord(bytes, where, () => choose(WORDS, which));
}

const HARMS = {
  byte: (bytes, where, which) => splice(bytes, where % bytes.length, 1, [which % 256]),
  piece: (bytes, where, which) => splice(bytes, where % bytes.length, where % 3, choose(PIECES, which)),
  flood: (bytes, where, which) => changeWord(bytes, where, () => choose(PIECES, which).repeat(20_000)),
  cut: (bytes, where) => bytes.subarray(0, where % bytes.length),
  word: (bytes, where, which) => changeWord(bytes, where, () => choose(WORDS, which)),
  otherWord: (bytes, where, which) => changeWord(bytes, where, (words) => choose(words, which)),
  lostLine: (bytes, where) => changeLines(bytes, (lines) => lines.splice(where % lines.length, 1)),
  strayLine: (bytes, where, which) =>
    changeLines(bytes, (lines) => lines.splice(where % lines.length, 0, choose(lines, which))),
  value: changeValue,
  lostFile: () => null,
};

const number = fc.noBias(fc.nat(1e9));
const harm = fc.noBias(fc.constantFrom(...Object.keys(HARMS), ...Array(5).fill("value"), "word", "piece"));
export const edits = fc.array(fc.tuple(number, harm, number, number), { minLength: 1, maxLength: 2 });

/** Takes and gives an object of paths and bytes. The last file is never lost. */
export function damaged(files, chosen) {
  const changed = { ...files };
  for (const [file, harm, where, which] of chosen) {
    const names = Object.keys(changed);
    const name = choose(names, file);
    const bytes = HARMS[harm](changed[name], where, which);
    if (bytes) changed[name] = bytes;
    else if (names.length > 1) delete changed[name];
  }
  return changed;
}
