import type { ServerResponse } from "node:http";
import { promptTokens, toUsd } from "@/lib/contracts/models";
import type { Dialect, OutputLimit } from "./apis/dialect";
import { serialize } from "./body";
import type { Reservation } from "./budget";
import { Denial } from "./denial";
import type { Hold } from "./holds";
import { countOf, type Json, objectOf, parseObject } from "./json";
import { sendMetered } from "./metered";
import type { Parts } from "./parts";
import { boundPrompt, cachesForAnHour, HIDDEN_TOKENS, type PromptBound } from "./prompt";
import { Provider, type ProviderRoute } from "./provider";
import { quoteFor, type QuoteTerms } from "./quote";
import { type RelayOutcome, type Refused, relayReply, writeHead } from "./relay";
import { trialPasses } from "./trial";

/** Anthropic calls its count an estimate. */
const COUNT_MARGIN = 1.05;

const dollars = (nanoUsd: number) => `$${toUsd(nanoUsd).toFixed(4)}`;

/** One request of the agent's, from its checks to its charge. */
export class Call {
  private readonly hold: Hold;
  private readonly provider: Provider;

  constructor(
    private readonly parts: Parts,
    private readonly dialect: Dialect,
    private readonly route: ProviderRoute,
    private readonly body: Json,
    private readonly agent: ServerResponse,
  ) {
    this.hold = parts.holds.open();
    this.provider = new Provider(route, this.hold, parts, () =>
      trialPasses(parts, dialect, route, this.provider),
    );
  }

  /** Passes on a request to count tokens, which is free. */
  async count(path: string): Promise<void> {
    try {
      this.restrict();
      delete this.body.service_tier;
      boundPrompt(this.body, 0, this.route.model);
      this.pass(await this.provider.ask(path, serialize(this.body)));
    } finally {
      this.hold.clear();
    }
  }

  async run(): Promise<void> {
    const { body, dialect, route, parts } = this;
    const hideUsage = !objectOf(body.stream_options).include_usage;
    this.restrict();
    const output = dialect.output(body, route.model.id);
    const { model } = route;
    const { price } = model;
    const plain = serialize(this.limited(output, output.asked ?? price.maxOutputTokens));
    const terms = { model, output, hourCache: cachesForAnHour(body), capNanoUsd: parts.budget.cap };
    const bound = boundPrompt(body, plain.length, route.model);

    try {
      const prompt = await this.promptSize(terms, bound);
      const quote = quoteFor(terms, prompt);
      const outcome = await this.provider.persist(async () => {
        const reservation = await parts.budget.reserve(quote, route.gone);
        if (!reservation) throw this.denial(terms, bound, prompt);
        const same = reservation.limit === (output.asked ?? price.maxOutputTokens);
        if (reservation.lowered) parts.noteOnce("Replies are now cut to what the money left can pay for.");
        return this.tryOnce(
          same ? plain : serialize(this.limited(output, reservation.limit)),
          reservation,
          hideUsage,
        );
      });
      if (outcome.kind === "refused") this.pass(outcome);
    } finally {
      this.hold.clear();
    }
  }

  private restrict(): void {
    this.dialect.restrict(this.body, this.route.model.id, (what) =>
      this.parts.noteOnce(
        `The gateway takes ${what.slice(0, 100)} out of requests, as the price list does not cover it.`,
      ),
    );
  }

  private limited(output: OutputLimit, limit: number): Json {
    const { maxInputTokens, maxOutputTokens } = this.route.model.price;
    // Where prompt and reply share one window, a server refuses a limit that is all of it.
    const wholeWindow = output.asked === null && limit === maxOutputTokens && limit >= maxInputTokens;
    if (!wholeWindow) output.limitTo(limit);
    return this.body;
  }

  /** A bound by bytes is several times too high. It is worth a closer one only when that would hold the call back. */
  private async promptSize(terms: QuoteTerms, { tokens, visible }: PromptBound): Promise<number> {
    const { budget } = this.parts;
    const rough = quoteFor(terms, tokens);
    if (budget.cap === null || rough.costAt(0) === 0) return tokens;
    if (tokens === visible && budget.fitsNow(rough)) return tokens;
    return Math.min(tokens, (await this.closerBound()) ?? Infinity);
  }

  private async closerBound(): Promise<number | null> {
    const { counter } = this.dialect;
    if (!counter) {
      const known = this.parts.counted.split(this.body);
      const rest = { messages: known?.rest };
      return known && known.tokens + boundPrompt(rest, serialize(rest).length, this.route.model).tokens;
    }
    const fields = Object.fromEntries(counter.fields.map((field) => [field, this.body[field]]));
    const { status, text } = await this.provider.ask(counter.path, serialize(fields));
    this.hold.clear();
    const tokens = status === 200 && countOf(parseObject(text).input_tokens);
    return tokens ? Math.ceil(tokens * COUNT_MARGIN) + HIDDEN_TOKENS : null;
  }

  /** Only a 402 ends the run. After a 400 it has money for other calls, and goes on. */
  private denial(terms: QuoteTerms, bound: PromptBound, prompt: number): Denial {
    const { left, cap } = this.parts.budget;
    const cheapest = (tokens: number) => {
      const quote = quoteFor(terms, tokens);
      return quote.costAt(quote.least);
    };
    const sums = `This call could cost ${dollars(cheapest(prompt))}, and the run has ${dollars(left)} left.`;
    if (prompt === bound.tokens && cheapest(bound.visible) <= left) {
      const advice = "Send text in place of files and stored items, whose size is unknown.";
      return new Denial(400, "not_metered", `${sums} ${advice}`);
    }
    // In the providers' own words, on which agents shorten their context.
    if (left > cap! / 2 && cheapest(HIDDEN_TOKENS) <= left)
      return new Denial(400, "context_length_exceeded", `The prompt is too long for the budget. ${sums}`);
    return new Denial(402, "budget_exhausted", `The run's budget is used up. ${sums}`);
  }

  private async tryOnce(bytes: Buffer, reservation: Reservation, hideUsage: boolean): Promise<RelayOutcome> {
    const { budget, keys, clock, options, counted } = this.parts;
    const { agent, body, dialect, route, hold } = this;
    const reader = dialect.reader();
    const startedAt = clock.now();
    const relay = { reader, keys, agent, hideUsage, onAnswer: () => hold.answered() };
    hold.sent();
    const { outcome, call } = await sendMetered(this.parts, { ...route, reservation, reader }, () =>
      this.provider.send(dialect.path, bytes, (reply) => relayReply(reply, relay)),
    );
    if (!call) return outcome;

    const endedAt = clock.now();
    if (outcome.kind === "served") {
      hold.clear();
      // Some agents quit on a reply that is cut short, and that must not read as a crash.
      if (reservation.lowered && call.tokens.output >= reservation.outputTokens) budget.exhaust();
      outcome.finish();
    }
    if (!dialect.counter && !call.estimated) counted.add(body, bytes.length, promptTokens(call.tokens));
    // The reply leaves first.
    await new Promise(setImmediate);
    options.onExchange({
      ...call,
      api: dialect.api,
      ...dialect.transcript(body),
      ...reader.result(),
      startedAt,
      endedAt,
    });
    return outcome;
  }

  private pass({ status, headers, text }: Refused): void {
    const { keys } = this.parts;
    writeHead(this.agent, status, headers, keys).end(keys.hideInError(text));
  }
}
