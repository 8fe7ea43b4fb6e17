import { Refusal } from "@/lib/contracts/errors";
import { formatCount } from "../wording";
import { parseJson } from "../json";

export const TOO_LONG = Symbol("too long");

const IN_STRING = /["\\]/g;
const IN_BRACKETS = /["{}[\]]/g;
const AFTER_BARE_WORD = /[\s,\]}]/g;
const NOT_SPACE = /\S/g;

/**
 * Walks the outer levels of a JSON text of any size, and parses one inner value at a time. The streaming
 * parsers on npm cannot pass over a value that is too long to hold, and refuse the NaN that Python writes.
 */
export class JsonScanner {
  private chunk = "";
  private at = 0;

  constructor(
    private readonly chunks: AsyncIterator<string>,
    private readonly limits: { chars: number; depth: number },
  ) {}

  /** The next character that is not white space, or "" at the end. */
  async peek(): Promise<string> {
    do {
      const found = this.find(NOT_SPACE);
      this.at = found < 0 ? this.chunk.length : found;
    } while (this.at === this.chunk.length && (await this.refill()));
    return this.chunk.charAt(this.at);
  }

  /** Yields an object's keys. The caller reads each one's value. */
  async *keys(): AsyncGenerator<string> {
    const members = this.members("{", "}");
    while (!(await members.next()).done) {
      const key = await this.value();
      if (typeof key !== "string") throw damaged();
      await this.take(":");
      yield key;
    }
  }

  /** Yields the index of each of a list's items, which the caller reads. */
  items(): AsyncGenerator<number> {
    return this.members("[", "]");
  }

  async value(): Promise<unknown> {
    const first = await this.peek();
    if (first === "") throw cutShort();
    const bare = !'"{['.includes(first);
    const state = { depth: 0, inString: false };
    let text: string | null = "";
    for (let start = this.at; ; start = 0) {
      const end = bare ? this.find(AFTER_BARE_WORD) : this.endOfValue(state);
      if (text !== null) text += this.chunk.slice(start, end < 0 ? undefined : end);
      if (text !== null && text.length > this.limits.chars) text = null;
      if (end >= 0) {
        this.at = end;
        break;
      }
      if (!(await this.refill())) throw cutShort();
    }
    try {
      return text === null ? TOO_LONG : parseJson(text, "It");
    } catch {
      throw damaged();
    }
  }

  /** Where the value ends, or -1 if that is beyond this chunk. */
  private endOfValue(state: { depth: number; inString: boolean }): number {
    for (;;) {
      const found = this.find(state.inString ? IN_STRING : IN_BRACKETS);
      if (found < 0) return -1;
      const mark = this.chunk[found];
      this.at = found + (mark === "\\" ? 2 : 1);
      if (mark === '"') state.inString = !state.inString;
      else if (mark === "{" || mark === "[") state.depth++;
      else if (mark !== "\\") state.depth--;
      if (state.depth > this.limits.depth)
        throw new Refusal("invalid", `it is nested more than ${formatCount(this.limits.depth)} levels deep`);
      if (state.depth === 0 && !state.inString) return this.at;
    }
  }

  private async *members(open: string, close: string): AsyncGenerator<number> {
    await this.take(open);
    for (let index = 0; (await this.peek()) !== close; index++) {
      if (index > 0) await this.take(",");
      yield index;
    }
    this.at++;
  }

  private async take(mark: string): Promise<void> {
    const next = await this.peek();
    if (next !== mark) throw next === "" ? cutShort() : damaged();
    this.at++;
  }

  private find(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    return pattern.exec(this.chunk)?.index ?? -1;
  }

  private async refill(): Promise<boolean> {
    const next = await this.chunks.next();
    if (next.done) return false;
    // A backslash that ends one chunk escapes the first character of the next.
    this.at = Math.max(0, this.at - this.chunk.length);
    this.chunk = next.value;
    return true;
  }
}

const damaged = () => new Refusal("invalid", "it is not valid JSON");
const cutShort = () => new Refusal("invalid", "it is cut short");
