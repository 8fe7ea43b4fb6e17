import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { MB } from "@/lib/contracts/amounts";
import { type Json, objectsOf } from "./json";

const IN_PROMPT = ["model", "tools", "functions", "response_format"];

/** Chat Completions has no call that counts a prompt, but most prompts go on from one that was just counted. */
export class CountedPrompts {
  private readonly recent = new LRUCache<Json, number>({ max: 8, maxSize: 16 * MB });

  add(body: Json, bytes: number, tokens: number): void {
    this.recent.set(body, tokens, { size: bytes });
  }

  /** The longest counted beginning of this request, and the messages that follow it. */
  split(body: Json): { tokens: number; rest: Json[] } | null {
    const messages = objectsOf(body.messages);
    const found = [...this.recent.entries()].flatMap(([earlier, tokens]) => {
      const start = objectsOf(earlier.messages);
      const same =
        IN_PROMPT.every((field) => isDeepStrictEqual(earlier[field], body[field])) &&
        isDeepStrictEqual(start, messages.slice(0, start.length));
      return same ? [{ tokens, rest: messages.slice(start.length) }] : [];
    });
    return found.sort((a, b) => a.rest.length - b.rest.length)[0] ?? null;
  }
}
