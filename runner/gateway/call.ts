import type { ServerResponse } from "node:http";
import { costNanoUsd, type ModelCall, promptTokens, toUsd } from "@/lib/contracts/models";
import { type Dialect, NO_TOKENS, type Output, type Reader } from "./apis/dialect";
import { serialize } from "./body";
import type { Reservation } from "./budget";
import { Denial } from "./denial";
import type { Hold } from "./holds";
import type { Charge } from "./journal";
import { countOf, type Json, objectOf, parseObject } from "./json";
import type { Parts } from "./parts";
import { boundPrompt, cachesForAnHour, HIDDEN_TOKENS, type PromptBound } from "./prompt";
import { Provider, type Route } from "./provider";
import { type Quote, quoteFor, type Terms } from "./quote";
import { type Outcome, type Refused, relayReply, writeHead } from "./relay";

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
    private readonly route: Route,
    private readonly body: Json,
    private readonly agent: ServerResponse,
  ) {
    this.hold = parts.holds.open();
    this.provider = new Provider(route, this.hold, parts);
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
    const { price } = route.model;
    const plain = serialize(this.limited(output, output.asked ?? price.maxOutputTokens));
    const terms = { price, output, hourCache: cachesForAnHour(body), capNanoUsd: parts.budget.cap };
    const bound = boundPrompt(body, plain.length, route.model);

    try {
      const quote = await this.quote(terms, bound);
      const outcome = await this.provider.persist(async () => {
        const reservation = await parts.budget.reserve(quote, route.gone);
        if (!reservation) throw this.denial(quote, quoteFor(terms, bound.visible));
        const same = reservation.limit === (output.asked ?? price.maxOutputTokens);
        if (reservation.lowered) parts.noteOnce("Replies are now cut to what the money left can pay for.");
        return this.tryOnce(
          same ? plain : serialize(this.limited(output, reservation.limit)),
          reservation,
          output,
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

  private limited(output: Output, limit: number): Json {
    const { maxInputTokens, maxOutputTokens } = this.route.model.price;
    // Where prompt and reply share one window, a server refuses a limit that is all of it.
    const wholeWindow = output.asked === null && limit === maxOutputTokens && limit >= maxInputTokens;
    if (!wholeWindow) output.limitTo(limit);
    return this.body;
  }

  /** A bound by bytes is several times too high. It is worth a closer one only when that would hold the call back. */
  private async quote(terms: Terms, bound: PromptBound): Promise<Quote> {
    const { budget } = this.parts;
    const rough = quoteFor(terms, bound.tokens);
    if (budget.cap === null || rough.costAt(0) === 0) return rough;
    if (bound.tokens === bound.visible && budget.fitsNow(rough)) return rough;
    return quoteFor(terms, Math.min(bound.tokens, (await this.closerBound()) ?? Infinity));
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

  private denial(quote: Quote, visible: Quote): Denial {
    const { left } = this.parts.budget;
    const sums = `This call could cost ${dollars(quote.costAt(quote.least))}, and the run has ${dollars(left)} left.`;
    // The run has money for other calls, so it goes on.
    return visible.costAt(visible.least) <= left
      ? new Denial(
          400,
          "not_metered",
          `${sums} Send text in place of files and stored items, whose size is unknown.`,
        )
      : new Denial(402, "budget_exhausted", `The run's budget is used up. ${sums}`);
  }

  private async tryOnce(
    bytes: Buffer,
    reservation: Reservation,
    output: Output,
    hideUsage: boolean,
  ): Promise<Outcome> {
    const { budget, journal, keys, clock, options, counted } = this.parts;
    const { agent, body, dialect, route } = this;
    const reader = dialect.reader();
    const startedAt = clock.now();
    let outcome: Outcome;
    let call: ModelCall | null = null;
    try {
      route.gone.throwIfAborted();
      const id = journal.begin(route.model.id, reservation.nanoUsd);
      const relay = { reader, keys, agent, hideUsage, onAnswer: () => this.hold.clear() };
      outcome = await this.provider.send(dialect.path, bytes, (reply) => relayReply(reply, relay));
      if (outcome.kind === "refused" || outcome.kind === "unreachable") journal.free(id);
      else {
        const complete = outcome.kind === "served" && outcome.complete;
        call = journal.charge(id, this.charge(reader, complete, reservation, output));
      }
    } finally {
      reservation.end(call?.costNanoUsd ?? 0);
    }
    if (!call) return outcome;

    const endedAt = clock.now();
    if (outcome.kind === "served") {
      this.hold.clear();
      // Some agents quit on a reply that is cut short, and that must not read as a crash.
      if (reservation.lowered && call.tokens.output >= reservation.limit * output.replies) budget.exhaust();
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

  private charge(reader: Reader, complete: boolean, { limit, nanoUsd }: Reservation, output: Output): Charge {
    const { id: model, price } = this.route.model;
    const tokens = reader.tokens();
    if (tokens && complete) {
      const cost = costNanoUsd(price, tokens);
      if (cost > nanoUsd) {
        this.parts.noteOnce(
          `A call to ${model} used more than its limits allow. Check the limits in its price.`,
        );
      }
      return { model, tokens, costNanoUsd: cost, estimated: false };
    }
    const most = tokens ? costNanoUsd(price, { ...tokens, output: limit * output.replies }) : nanoUsd;
    this.parts.noteOnce(
      `${model} did not say what a call used. Such a call is charged the most that it could cost.`,
    );
    return { model, tokens: tokens ?? NO_TOKENS, costNanoUsd: most, estimated: true };
  }

  private pass({ status, headers, text }: Refused): void {
    const { keys } = this.parts;
    writeHead(this.agent, status, headers, keys).end(keys.hideInError(text));
  }
}
