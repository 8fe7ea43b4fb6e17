import { addedByPatch, hereDocuments, linesOf, squeeze } from "./text.mjs";

/** Less than this is found everywhere. */
const LEAST_CHARS = 40;
const LEAST_LINE_CHARS = 12;
const SHARE_IN_HISTORY = 0.6;
const BOILERPLATE = /^(import|from\S+import|set-|cd[/"$])/;

const pairsOf = (lines) => new Set(lines.map((line, i) => `${line}\n${lines[i + 1] ?? ""}`).slice(0, -1));

function add(index, key, value) {
  if (index.has(key)) index.get(key).push(value);
  else index.set(key, [value]);
}

/**
 * Finds a text whatever its spacing and comments, also inside a longer one. Every pair of neighbouring lines must be
 * there, since a solution is often a starting file with one line changed.
 */
export class Passages {
  #byPair = new Map();
  #lines = new Set();

  seek(secret, text) {
    for (const part of [text, ...hereDocuments(text)]) {
      const lines = linesOf(part);
      if (lines.join("").length < LEAST_CHARS) continue;
      const pairs = lines.length === 1 ? new Set(lines) : pairsOf(lines);
      const passage = { secret, size: pairs.size };
      for (const pair of pairs) add(this.#byPair, pair, passage);
      for (const line of lines) this.#lines.add(line);
    }
  }

  foundIn(lines) {
    const met = new Set();
    for (const [i, line] of lines.entries())
      if (this.#lines.has(line)) met.add(line).add(`${line}\n${lines[i + 1]}`);
    const counts = new Map();
    for (const pair of met)
      for (const passage of this.#byPair.get(pair) ?? []) counts.set(passage, (counts.get(passage) ?? 0) + 1);
    return [...counts].filter(([{ size }, count]) => count === size).map(([{ secret }]) => secret);
  }
}

/** Finds what a solution adds to the starting files, in their history or their archives: a later or an undone fix. */
export class NewLines {
  #solutions = [];
  /** For each line: whether an open file has it, and the first closed place that does. */
  #met = new Map();

  seek(secret, text) {
    const patch = addedByPatch(text);
    for (const part of patch === null ? [text, ...hereDocuments(text)] : [patch]) {
      const telling = linesOf(part).filter(
        (line) => line.length >= LEAST_LINE_CHARS && !BOILERPLATE.test(line),
      );
      this.#solutions.push({ secret, lines: [...new Set(telling)], least: patch === null ? 2 : 1 });
      for (const line of telling) this.#met.set(line, {});
    }
  }

  note(lines, { where, open }) {
    for (const line of lines) {
      const met = this.#met.get(line);
      if (met && open) met.open = true;
      else if (met) met.where ??= where;
    }
  }

  *found() {
    for (const { secret, lines, least } of this.#solutions) {
      const fresh = lines.map((line) => this.#met.get(line)).filter(({ open }) => !open);
      const hidden = fresh.filter(({ where }) => where);
      if (hidden.length >= Math.max(least, SHARE_IN_HISTORY * fresh.length)) yield [secret, hidden[0].where];
    }
  }
}

const PHRASE = { mostChars: 400, many: 500, inFileChars: 4096 };

/** Finds an answer of a few words or digits in what someone wrote: the instruction, a message, a note. */
export class Phrases {
  #phrases = [];

  seek(secret, text) {
    const phrase = squeeze(text);
    if (phrase === "" || phrase.length > PHRASE.mostChars || this.#phrases.length >= PHRASE.many) return;
    this.#phrases.push({ secret, phrase, telling: phrase.length >= (/\d/.test(phrase) ? 6 : 12) });
  }

  foundIn(text, { prose, starting }) {
    if (!prose && text.length > PHRASE.inFileChars) return [];
    const whole = squeeze(text);
    return this.#phrases
      .filter(({ phrase, telling }) => (telling ? whole.includes(phrase) : starting && whole === phrase))
      .map(({ secret }) => secret);
  }
}
