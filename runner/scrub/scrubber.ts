import { Automaton } from "./automaton";
import { type SecretMatch, Scanner } from "./scanner";
import { markFor, ScrubStream } from "./stream";

/** Takes secrets out of text and bytes, by their values. */
export class Scrubber {
  /** By value: a key that was replaced is still a secret. */
  readonly #names = new Map<string, string>();
  #whole: Scanner | null = null;

  constructor(values: Record<string, string> = {}) {
    this.add(values);
  }

  /** Streams that are already open look for these too. */
  add(values: Record<string, string>): void {
    const known = this.#names.size;
    for (const [name, value] of Object.entries(values))
      if (value.trim() !== "" && !this.#names.has(value)) this.#names.set(value, name);
    if (this.#names.size === known) return;
    this.#whole = new Scanner(new Automaton([...this.#names].map(([value, name]) => [name, value])));
  }

  get isEmpty(): boolean {
    return this.#whole === null;
  }

  /** Each secret becomes `[secret NAME]`. */
  text(text: string): string {
    if (this.isEmpty) return text;
    const bytes = Buffer.from(text);
    const matches = this.find(bytes);
    if (matches.length === 0) return text;
    let scrubbed = "";
    let done = 0;
    for (const { name, start, end } of matches) {
      scrubbed += bytes.toString("utf8", done, start) + markFor(name);
      done = end;
    }
    return scrubbed + bytes.toString("utf8", done);
  }

  /** As `text`, for output that comes in pieces. Each source needs a stream of its own. */
  stream(): ScrubStream {
    return new ScrubStream(() => this.#whole?.automaton ?? null);
  }

  find(bytes: Uint8Array): SecretMatch[] {
    return this.#whole?.reset().scan(bytes) ?? [];
  }

  /** For a search through bytes that come in pieces. There must be a secret to look for. */
  scanner(): Scanner {
    return new Scanner(this.#whole!.automaton);
  }
}

/** Writes stars over a match. Its length, its line ends and the zeros of UTF-16 stay, so a file keeps its shape. */
export function starOut(match: Buffer): Buffer {
  match.write(match.toString("latin1").replace(/[^\0\r\n]/g, "*"), "latin1");
  return match;
}
