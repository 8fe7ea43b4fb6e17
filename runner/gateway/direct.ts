import { type PricedModel, providerOf } from "@/lib/contracts/models";
import type { Dialect } from "./apis/dialect";
import { serialize } from "./body";
import { SpendingGuard } from "./budget";
import { Holds } from "./holds";
import { CallJournal } from "./journal";
import { type Json, parseObject } from "./json";
import { ProviderKeys } from "./keys";
import { sendMetered } from "./metered";
import { onlyOnce } from "./notes";
import type { GatewayOptions } from "./options";
import type { Parts } from "./parts";
import { boundPrompt } from "./prompt";
import { Provider } from "./provider";
import { quoteFor } from "./quote";
import { type RelayOutcome, readWholeReply } from "./relay";
import { Upstream } from "./upstream";

export type DirectOptions = Pick<
  GatewayOptions,
  "upstreams" | "keys" | "allowance" | "capUsd" | "dir" | "clock" | "onCall" | "note"
>;

export type DirectOutcome =
  | Exclude<RelayOutcome, { kind: "served" }>
  /** `lowered`: the money left did not pay for the limit on output that was asked for. */
  | { kind: "served"; body: Json; lowered: boolean; reasoned: boolean }
  | { kind: "timed-out" }
  | { kind: "unaffordable" };

interface Sending {
  model: PricedModel;
  dialect: Dialect;
  body: Json;
  /** Counted from when the provider is sent the call. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** A gateway for the runner's own calls. It has no door, and makes one try at each, under the same rules of money. */
export class DirectGateway {
  private constructor(
    private readonly options: DirectOptions,
    private readonly parts: Omit<Parts, "options" | "counted">,
  ) {}

  static async open(options: DirectOptions): Promise<DirectGateway> {
    const keys = new ProviderKeys((fresh) => options.keys(fresh));
    await keys.load(false);
    const journal = await CallJournal.open(options.dir, (call) => options.onCall(call));
    // No agent's clock runs here, so nobody needs to hear of a wait.
    const holds = new Holds(() => undefined);
    const budget = new SpendingGuard(
      { ...options, onExhausted: () => undefined },
      journal.spentNanoUsd,
      holds,
    );
    const noteOnce = onlyOnce((line) => options.note(line));
    const { clock } = options;
    return new DirectGateway(options, {
      keys,
      journal,
      holds,
      budget,
      noteOnce,
      clock,
      upstream: new Upstream(),
    });
  }

  get keys(): ProviderKeys {
    return this.parts.keys;
  }

  get spentNanoUsd(): number {
    return this.parts.journal.spentNanoUsd;
  }

  async send({ model, dialect, body, timeoutMs, signal }: Sending): Promise<DirectOutcome> {
    const { parts } = this;
    dialect.restrict(body, model.id, () => undefined);
    const output = dialect.output(body, model.id);
    const { tokens } = boundPrompt(body, serialize(body).length, model);
    const quote = quoteFor({ model, output, hourCache: false, capNanoUsd: parts.budget.cap }, tokens);
    const reservation = await parts.budget.reserve(quote, signal);
    if (!reservation) return { kind: "unaffordable" };
    output.limitTo(reservation.limit);

    const over = new AbortController();
    const end = () => over.abort();
    signal.addEventListener("abort", end);
    void parts.clock.sleep(timeoutMs, over.signal).then(end);
    const baseUrl = this.options.upstreams.get(providerOf(model.id))!;
    const route = {
      api: dialect.api,
      model,
      baseUrl,
      headers: {},
      beta: false,
      gone: signal,
      cut: over.signal,
    };
    const provider = new Provider(route, parts.holds.open(), parts, () => Promise.resolve(false));
    const reader = dialect.reader();
    let text = "";
    try {
      const { outcome, call } = await sendMetered(parts, { model, reservation, reader, gone: signal }, () =>
        provider.send(dialect.path, serialize(body), (reply) =>
          readWholeReply(reply, reader, (whole) => (text = parts.keys.hide(whole))),
        ),
      );
      if (outcome.kind !== "served") return over.signal.aborted ? { kind: "timed-out" } : outcome;
      outcome.finish();
      const reasoned = Boolean(call?.tokens.reasoning || reader.result().reply.reasoning);
      return { kind: "served", body: parseObject(text), lowered: reservation.lowered, reasoned };
    } finally {
      signal.removeEventListener("abort", end);
      end();
    }
  }

  /** Call it once no call is in flight. The allowance is kept, for `settleGateway` to give back. */
  async close(): Promise<void> {
    this.parts.budget.close();
    this.parts.upstream.close();
    await this.parts.journal.close();
  }
}
