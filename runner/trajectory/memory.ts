import { LRUCache } from "lru-cache";
import type { Exchange, ModelMessage } from "../gateway/exchange";
import { digest, digestOf, prefixesOf } from "./digests";
import type { Written } from "./writer";

const MAX_KEYS = 20_000;
const MAX_QUOTABLE = 64;
const QUOTE_CHARS = { least: 30, most: 120 };

export interface Conversation {
  /** The numbers of its first step and its last. */
  first: number;
  last: number;
  /** These two are of its last request: the digest of the system prompt, and the count of messages. */
  system: string;
  length: number;
}

/** A model's reply that has been recorded. */
export interface RecordedReply {
  written: Written;
  conversation: Conversation;
  /** Its calls that have had no result yet. */
  open: Set<string>;
  /** How many messages its request had. */
  length: number;
}

/** An exchange's messages, with the digests that tell how much of them is old. */
export class DigestedRequest {
  /** Kept apart, since many agents change their system prompt from call to call. */
  readonly system: string;
  readonly systemDigest: string;
  readonly messages: ModelMessage[];
  readonly digests: string[];
  readonly prefixes: string[];

  constructor(readonly exchange: Exchange) {
    const { messages } = exchange;
    const found = messages.findIndex(({ role }) => role !== "system");
    const opening = messages.slice(0, found < 0 ? undefined : found);
    this.system = opening.map(({ text }) => text).join("\n\n");
    this.systemDigest = digest(this.system);
    this.messages = messages.slice(opening.length);
    this.digests = this.messages.map(digestOf);
    this.prefixes = prefixesOf(this.digests);
  }
}

export interface Anchor {
  turn: RecordedReply;
  /** The messages from here on came after it. */
  next: number;
  /**
   * `reply`: the request is that turn's, its reply, and more. `edited`: it has the reply, but other messages
   * before it. `request`: it has that turn's request without the reply. `held`: the provider holds the history.
   */
  by: "reply" | "edited" | "request" | "held";
}

/** Knows earlier calls again by their digests. It holds no message, and forgets what has long been unused. */
export class Memory {
  private readonly turns = new LRUCache<string, RecordedReply>({ max: MAX_KEYS });
  private readonly marks = new LRUCache<string, true>({ max: MAX_KEYS });
  private quotable: { words: string; step: number }[] = [];

  /** Whether this is the first time that it is asked about these. */
  isNew(...names: (string | number)[]): boolean {
    const key = names.join(" ");
    if (this.marks.get(key)) return false;
    this.marks.set(key, true);
    return true;
  }

  remember({ exchange, prefixes, systemDigest }: DigestedRequest, turn: RecordedReply): void {
    const [whole, reply] = [prefixes.at(-1), digestOf(exchange.reply)];
    const keys = [
      `turn ${whole} ${reply} ${systemDigest}`,
      `turn ${whole} ${reply}`,
      `reply ${reply}`,
      `request ${whole} ${systemDigest}`,
      `request ${whole}`,
    ];
    if (exchange.api === "responses")
      keys.push(`latest ${systemDigest}`, "latest", ...[...turn.open].map((id) => `call ${digest(id)}`));
    for (const key of keys) this.turns.set(key, turn);
  }

  /** The latest point of the request that has been recorded. */
  anchor(request: DigestedRequest): Anchor | null {
    const { exchange, messages, digests, prefixes, systemDigest } = request;
    if (exchange.continues) return this.held(request);
    for (let at = messages.length; at >= 0; at--) {
      const same = this.turns.get(`request ${prefixes[at]} ${systemDigest}`);
      if (messages[at]?.role === "assistant") {
        const key = `turn ${prefixes[at]} ${digests[at]}`;
        const exact = this.turns.get(`${key} ${systemDigest}`) ?? this.turns.get(key);
        const edited = this.turns.get(`reply ${digests[at]}`);
        // Failing both, the agent has reworded the reply.
        const turn = exact ?? edited ?? same ?? (at > 0 ? this.turns.get(`request ${prefixes[at]}`) : null);
        if (turn) return { turn, next: at + 1, by: turn === edited && !exact ? "edited" : "reply" };
      } else if (same && (at > 0 || messages.length === 0)) return { turn: same, next: at, by: "request" };
    }
    return null;
  }

  /** A sub-agent's prompt quotes the call that started it, and a compacted context quotes its summary. */
  offerQuotes(step: number, texts: string[]): void {
    const quotes = texts
      .map((text) => text.trim())
      .filter((text) => text.length >= QUOTE_CHARS.least)
      .map((text) => {
        const start = Math.floor(Math.max(0, text.length - QUOTE_CHARS.most) * 0.75);
        // A bare slice would keep the whole text in memory.
        return { words: structuredClone(text.slice(start, start + QUOTE_CHARS.most)), step };
      });
    this.quotable = [...this.quotable, ...quotes].slice(-MAX_QUOTABLE);
  }

  quotedBy({ messages }: DigestedRequest): number | undefined {
    const prompts = messages.filter(({ role }) => role === "user").slice(0, 5);
    return this.quotable.findLast(({ words }) => prompts.some(({ text }) => text.includes(words)))?.step;
  }

  private held({ messages, systemDigest }: DigestedRequest): Anchor | null {
    const calls = messages.flatMap((message) =>
      message.role === "tool" ? `call ${digest(message.callId)}` : [],
    );
    const key = [...calls, `latest ${systemDigest}`, "latest"].find((key) => this.turns.has(key));
    const turn = key && this.turns.get(key);
    return turn ? { turn, next: 0, by: "held" } : null;
  }
}
