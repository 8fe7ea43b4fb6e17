import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { type PricedModel, providerOf } from "@/lib/contracts/models";
import { abortable } from "../abortable";
import type { RunnerClock } from "../clock";
import { Denial } from "./denial";
import type { ModelApi } from "./exchange";
import { mayBeItsOwn, providerPauseMs, troubleOf } from "./faults";
import type { Hold } from "./holds";
import type { ProviderKeys } from "./keys";
import { type RelayOutcome, type Refused, refusal, isServed } from "./relay";
import { headersForProvider, UpstreamSilence, readReply, type Upstream } from "./upstream";

/** How often a key that does not work is read and tried again. */
const KEY_RETRY_MS = 30_000;
const MILLION = 1_000_000;
/** From its third failure, a call is at fault itself if this many trials in a row pass between its tries. */
const TRIALS = { from: 3, passes: 5 };

export interface ProviderRoute {
  api: ModelApi;
  model: PricedModel;
  baseUrl: string;
  /** The agent's. */
  headers: IncomingHttpHeaders;
  beta: boolean;
  /** The agent has hung up, or the gateway is closing. */
  gone: AbortSignal;
  /** Breaks off a call that is with the provider. An agent's has none, as only its end tells what it cost. */
  cut?: AbortSignal;
}

type Served = Extract<RelayOutcome, { kind: "served" }>;

/** One call's dealings with its provider: its key, and waiting out its trouble. */
export class Provider {
  private readonly name: string;
  private failures = 0;
  private doubts = 0;
  private passes = 0;
  private keyUsed: string | undefined;

  constructor(
    private readonly route: ProviderRoute,
    private readonly hold: Hold,
    private readonly parts: { upstream: Upstream; keys: ProviderKeys; clock: RunnerClock },
    private readonly trialPasses: () => Promise<boolean>,
  ) {
    this.name = providerOf(route.model.id);
  }

  async send(
    path: string,
    body: Buffer | null,
    read: (reply: IncomingMessage) => Promise<RelayOutcome>,
  ): Promise<RelayOutcome> {
    const { baseUrl, beta, cut } = this.route;
    this.keyUsed = this.parts.keys.of(this.name);
    if (/[^\x20-\x7e]/.test(this.keyUsed ?? ""))
      return { kind: "refused", status: 401, headers: {}, error: {}, text: "" };
    const url = `${baseUrl.replace(/\/$/, "")}${path}${beta ? "?beta=true" : ""}`;
    try {
      return await read(await this.parts.upstream.send({ url, headers: this.headers(), body, signal: cut }));
    } catch (error) {
      if (!(error instanceof UpstreamSilence)) throw error;
      return error.sent ? { kind: "lost" } : { kind: "unreachable", code: error.code };
    }
  }

  /** For a call that costs nothing. */
  async ask(path: string, body: Buffer | null): Promise<Refused> {
    const read = async (reply: IncomingMessage): Promise<RelayOutcome> => {
      const text = await readReply(reply);
      return text === null && isServed(reply) ? { kind: "lost" } : refusal(reply, text ?? "");
    };
    for (;;) {
      const outcome = (await this.send(path, body, read)) as Exclude<RelayOutcome, Served>;
      if (!(await this.waitOut(outcome)) && outcome.kind === "refused") return outcome;
    }
  }

  /** Tries until the provider answers, or refuses for a fault of the request's own. */
  async persist(tryOnce: () => Promise<RelayOutcome>): Promise<Served | Refused> {
    for (let losses = 0; ;) {
      const outcome = await tryOnce();
      if (outcome.kind === "served") return outcome;
      if (outcome.kind === "lost" && ++losses > 1) {
        throw new Denial(
          502,
          "no_answer",
          `The provider ${this.name} twice took this call and gave no answer.`,
        );
      }
      if (!(await this.waitOut(outcome)) && outcome.kind === "refused") return outcome;
      // Each lost call is charged, so a free one finds out when the provider is back.
      if (outcome.kind === "lost") await this.awaitReturn();
    }
  }

  private async awaitReturn(): Promise<void> {
    const read = async (reply: IncomingMessage) => refusal(reply, (await readReply(reply)) ?? "");
    for (;;) {
      const outcome = await this.send("/models", null, read);
      if (outcome.kind === "refused" && outcome.status < 502) return;
      await this.waitOut({ kind: "lost" });
    }
  }

  /** False, at once, if waiting would not help. */
  private async waitOut(outcome: Exclude<RelayOutcome, Served>): Promise<boolean> {
    const { keys, clock } = this.parts;
    const { gone } = this.route;
    const code = outcome.kind === "unreachable" ? ` (${outcome.code})` : "";
    const trouble =
      outcome.kind === "refused"
        ? troubleOf(this.name, outcome.status, outcome.error)
        : { reason: `The provider ${this.name} cannot be reached${code}.`, needsLab: false };
    const headers = outcome.kind === "refused" ? outcome.headers : {};
    const lasting =
      outcome.kind === "refused" && outcome.status === 500 && headers["x-should-retry"] === "false";
    const doubtful = outcome.kind === "refused" && mayBeItsOwn(outcome.status, outcome.error);
    if (!trouble || lasting || (doubtful && this.passes >= TRIALS.passes)) {
      this.passes = 0;
      return false;
    }

    gone.throwIfAborted();
    this.hold.set(trouble);
    const passed = doubtful && ++this.doubts >= TRIALS.from && (await this.trialPasses());
    this.passes = passed ? this.passes + 1 : 0;
    if (trouble.needsLab) {
      await abortable(keys.refresh(), gone);
      if (keys.of(this.name) === this.keyUsed) await clock.sleep(KEY_RETRY_MS, gone);
    } else await clock.sleep(providerPauseMs(++this.failures, headers, clock.now()), gone);
    gone.throwIfAborted();
    return true;
  }

  private headers(): Record<string, string> {
    const { api, model } = this.route;
    const { "anthropic-beta": betas = "", ...headers } = headersForProvider(this.route.headers);
    // The price is for the smaller window.
    const allowed = (beta: string) => model.price.maxInputTokens >= MILLION || !beta.includes("context-1m");
    const kept = betas.split(",").filter(allowed).join(",");
    if (kept) headers["anthropic-beta"] = kept;
    if (api === "messages") headers["anthropic-version"] ??= "2023-06-01";
    if (!this.keyUsed) return headers;
    if (api === "messages") headers["x-api-key"] = this.keyUsed;
    if (api !== "messages" || this.name !== "anthropic") headers.authorization = `Bearer ${this.keyUsed}`;
    return headers;
  }
}
