import { LRUCache } from "lru-cache";
import type { Part, StepFacts, StepLink } from "@/lib/contracts/atif";
import { promptTokens } from "@/lib/contracts/models";
import { callParts, written } from "@/lib/formats/atif/parts";
import type { AssistantMessage, Exchange, ModelMessage } from "../gateway/exchange";
import { digest, digestOf, prefixesOf } from "./digests";
import { type Anchor, type Conversation, Memory, DigestedRequest, type RecordedReply } from "./memory";
import type { UnwrittenStep, StepWriter, Written } from "./writer";

const MAX_PROMPT_CHARS_HELD = 2_000_000;

/** Turns calls, each of which resends its whole conversation, into steps that say each thing once. */
export class Recorder {
  private readonly memory = new Memory();
  /** Recent system prompts, by their digests, to tell what has changed in one. */
  private readonly prompts = new LRUCache<string, string>({
    maxSize: MAX_PROMPT_CHARS_HELD,
    sizeCalculation: (text) => text.length + 100,
  });

  constructor(
    private readonly writer: StepWriter,
    /** The digests of replies recorded before a restart, or by an earlier attempt. */
    private readonly earlier: ReadonlySet<string> = new Set(),
  ) {}

  record(exchange: Exchange): void {
    if (this.writer.full) return;
    const request = new DigestedRequest(exchange);
    const anchor = this.memory.anchor(request);
    const call = new Call(this.writer, exchange, anchor?.turn.conversation);
    if (anchor) this.goOn(call, request, anchor);
    else this.begin(call, request);
    this.prompts.set(request.systemDigest, request.system);

    const parts = partsOf(exchange.reply);
    const words = parts.filter(({ kind, json }) => kind !== "reasoning" && !json).map(({ text }) => text);
    if (exchange.tools.length > 0) {
      const tools = written(exchange.tools);
      if (this.memory.isNew("tools", digest(tools.text))) parts.push({ kind: "tools", ...tools });
    }
    const length = request.messages.length;
    const shortened = anchor ? shortening(anchor, length) : undefined;
    const step = call.add({ source: "agent", facts: { ...factsOf(exchange), shortened }, parts });
    const conversation = call.conversation!;
    conversation.system = request.systemDigest;
    conversation.length = length;
    this.memory.remember(request, { written: step, conversation, open: idsOf(exchange.reply), length });
    this.memory.offerQuotes(step.step, words);
    for (const [index, { role }] of request.messages.entries())
      if (role === "user") this.memory.isNew("message", conversation.first, request.digests[index]!);
  }

  private begin(call: Call, request: DigestedRequest): void {
    const { system, messages, digests } = request;
    const known = digests.findLastIndex((digest) => this.earlier.has(digest));
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    // A known reply is repeated only to hold the results that it was still waiting for.
    const start = messages[known + 1]?.role === "tool" ? Math.max(0, known) : known + 1;
    call.link = this.quoteIn(request);
    if (known >= 0) call.omitted = start;
    else if (system) call.say({ role: "system", text: system });

    let holder: Pick<RecordedReply, "written" | "open"> | undefined;
    for (const [index, message] of messages.entries()) {
      if (index < start) continue;
      if (message.role === "tool" && holder?.open.delete(message.callId)) {
        this.writer.append(holder.written, resultOf(message));
        continue;
      }
      const step = call.say(message, { copied: index <= lastReply || undefined });
      if (message.role === "assistant") holder = { written: step, open: idsOf(message) };
    }
  }

  private goOn(call: Call, request: DigestedRequest, { turn, next, by }: Anchor): void {
    const {
      conversation,
      written: { step },
    } = turn;
    const { messages, digests } = request;
    if (by === "request" && next === messages.length) call.link = { kind: "repeats", step };
    else if (conversation.last !== step)
      call.link = by === "request" ? this.quoteIn(request) : { kind: "follows", step };

    const changed = request.systemDigest !== conversation.system && this.newLines(request, conversation);
    if (changed) call.say({ role: "system", text: changed }, { changedLines: true });
    if (by === "edited") {
      for (const [index, message] of messages.slice(0, next).entries())
        if (message.role === "user" && this.memory.isNew("message", conversation.first, digests[index]!))
          call.say(message, { inserted: true });
    }

    // Two calls may go on from one reply, and both carry the same messages after it.
    const tails = prefixesOf(digests.slice(next));
    let holder: Pick<RecordedReply, "written" | "open"> = turn;
    for (const [index, message] of messages.slice(next).entries()) {
      const isNew = this.memory.isNew("tail", step, tails[index + 1]!);
      if (message.role === "tool" && holder.open.delete(message.callId))
        this.writer.append(holder.written, resultOf(message));
      else if (isNew) {
        const added = call.say(message, { copied: message.role === "assistant" || undefined });
        if (message.role === "assistant") holder = { written: added, open: idsOf(message) };
      }
    }
  }

  private quoteIn(request: DigestedRequest): StepLink | undefined {
    const step = this.memory.quotedBy(request);
    return step === undefined ? undefined : { kind: "quotes", step };
  }

  private newLines({ system }: DigestedRequest, conversation: Conversation): string {
    const old = new Set(this.prompts.get(conversation.system)?.split("\n"));
    return system
      .split("\n")
      .filter((line) => !old.has(line))
      .join("\n");
  }
}

/** The steps of one exchange. The first of them says how it joins what came before. */
class Call {
  link: StepLink | undefined;
  omitted: number | undefined;

  constructor(
    private readonly writer: StepWriter,
    private readonly exchange: Exchange,
    public conversation: Conversation | undefined,
  ) {}

  add({ source, facts, parts }: UnwrittenStep): Written {
    const step = this.writer.step({
      source,
      parts,
      facts: { ...facts, omitted: this.omitted },
      link: this.link,
      conversation: this.conversation?.first,
    });
    this.link = this.omitted = undefined;
    this.conversation ??= { first: step.step, last: step.step, system: "", length: 0 };
    this.conversation.last = step.step;
    return step;
  }

  say(message: ModelMessage, more: StepFacts = {}): Written {
    const facts = { at: this.exchange.startedAt.toISOString(), ...more };
    if (message.role === "assistant")
      return this.add({
        source: "agent",
        facts: { ...facts, digest: digestOf(message) },
        parts: partsOf(message),
      });
    // A result whose call is unknown still belongs in the record.
    if (message.role === "tool") return this.add({ source: "system", facts, parts: [resultOf(message)] });
    return this.add({ source: message.role, facts, parts: [{ kind: "message", text: message.text }] });
  }
}

/** An agent keeps either the end of its context, or its opening with a summary after it. */
function shortening({ turn, next, by }: Anchor, length: number): StepFacts["shortened"] {
  if (by === "edited" && next <= turn.length) return { from: turn.length + 1, to: next };
  const from = turn.conversation.length;
  return by === "request" && next < length && length < from ? { from, to: length } : undefined;
}

const idsOf = ({ toolCalls }: AssistantMessage) => new Set(toolCalls.map(({ id }) => id));

const resultOf = ({ callId, text }: ModelMessage & { role: "tool" }): Part => ({
  kind: "result",
  call: callId,
  text,
});

function partsOf({ reasoning, text, toolCalls }: AssistantMessage): Part[] {
  const texts: Part[] = [
    { kind: "reasoning", text: reasoning },
    { kind: "message", text },
  ];
  return [
    ...texts.filter(({ text }) => text !== ""),
    ...toolCalls.flatMap((call) => callParts(call.id, call.name, call.arguments)),
  ];
}

function factsOf({ tokens, startedAt, endedAt, ...exchange }: Exchange): StepFacts {
  return {
    at: endedAt.toISOString(),
    durationMs: Math.max(0, endedAt.getTime() - startedAt.getTime()),
    model: exchange.model,
    promptTokens: promptTokens(tokens),
    cachedTokens: tokens.cacheRead,
    completionTokens: tokens.output,
    reasoningTokens: tokens.reasoning || undefined,
    costNanoUsd: exchange.costNanoUsd,
    estimated: exchange.estimated || undefined,
    stopReason: exchange.stopReason,
    digest: digestOf(exchange.reply),
  };
}
