import { createHash } from "node:crypto";
import { posix } from "node:path";
import { matcherOf } from "./globs.mjs";
import { NewLines, Passages, Phrases } from "./passages.mjs";
import { Tables } from "./tables.mjs";
import { linesOf, textOf } from "./text.mjs";

const PROGRAM = /\.(sh|bash|py|[mc]?[jt]s|r|jl|c|cc|cpp|h|hpp|cu|go|rs|java|rb|pl|lua|sql|diff|patch)$/i;
const SETTINGS =
  /\.(md|rst|toml|ya?ml|cfg|ini|lock)$|\/(\.git\w+|makefile|(licen[cs]e|readme|notice|requirements)[^/]*|(config|task|settings|package|schema)[^/]*\.json)$/i;
const ANSWER_NAME =
  /answer|label|truth|gold|solution|expected|reference|secret|hidden|private|held.?out|\/test[_.-][^/]*$/i;
/** An exact copy of less than this says nothing. `Phrases` looks for such answers, with more care. */
const LEAST_BYTES = 24;
const PASSAGE_BYTES = 256 * 1024;

const stemOf = (path) => posix.basename(path).split(".", 1)[0];

/** A grader often has its own copy of code that the agent is given, so that the agent cannot change it. */
const isHelper = (name) =>
  name.startsWith("tests/") && (PROGRAM.test(name) || SETTINGS.test(name)) && !ANSWER_NAME.test(name);

/** Which of the task's hidden files have been met, and where. */
export class Finds {
  #bySize = new Map();
  #passages = new Passages();
  #newLines = new NewLines();
  #phrases = new Phrases();
  #tables = new Tables();
  #found = new Map();
  /** Those that are sought only as exact copies, or by their beginning. */
  unsampled = [];

  constructor({ secrets, visible }, readSample) {
    const isVisible = matcherOf(visible);
    this.secrets = secrets.filter(({ name }) => !isVisible(name));
    for (const secret of this.secrets) {
      const { name, bytes, sha256, sample } = secret;
      const alike = this.#bySize.get(bytes) ?? this.#bySize.set(bytes, new Map()).get(bytes);
      alike.set(sha256, [...(alike.get(sha256) ?? []), secret]);
      const content = sample && readSample(sample);
      const cut = !content || content.length < bytes;
      if (cut) this.unsampled.push(name);
      const text = content && textOf(content);
      if (!text) continue;
      const isData = !PROGRAM.test(name) && !SETTINGS.test(name);
      if (bytes <= PASSAGE_BYTES) this.#passages.seek(secret, text);
      if (PROGRAM.test(name) && name.startsWith("solution/")) this.#newLines.seek(secret, text);
      if (isData) this.#phrases.seek(secret, text);
      if (isData) this.#tables.seek(secret, text, cut);
    }
  }

  /** `digest` is asked only for a file of a sought size. */
  compareWhole(bytes, digest, place) {
    if (bytes >= LEAST_BYTES) this.#note(this.#bySize.get(bytes)?.get(digest()) ?? [], "copy", place);
  }

  compare(content, place) {
    if (!place.cut)
      this.compareWhole(content.length, () => createHash("sha256").update(content).digest("hex"), place);
    const text = textOf(content);
    if (!text) return;
    const lines = linesOf(text);
    this.#note([...this.#passages.foundIn(lines), ...this.#phrases.foundIn(text, place)], "text", place);
    this.#note(this.#tables.foundIn(text), "rows", place);
    if (place.starting) this.#newLines.note(lines, place);
  }

  #note(secrets, how, { where, open }) {
    for (const { name } of secrets) {
      const found = this.#found.get(name) ?? { how, where };
      found.shared ||= open && isHelper(name) && stemOf(where) === stemOf(name);
      this.#found.set(name, found);
    }
  }

  conclude() {
    for (const [secret, where] of this.#newLines.found()) this.#note([secret], "lines", { where });
    const found = [...this.#found].sort(([a], [b]) => (a < b ? -1 : 1));
    return {
      leaks: found
        .filter(([, { shared }]) => !shared)
        .map(([secret, { how, where }]) => ({ secret, how, where })),
      shared: found.filter(([, { shared }]) => shared).map(([name]) => name),
    };
  }
}
