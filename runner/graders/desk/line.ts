import { modelNameOf, type PricedModel, providerOf } from "@/lib/contracts/models";
import { abortable } from "../../abortable";
import type { RunnerClock } from "../../clock";
import type { DirectGateway, DirectOutcome } from "../../gateway/direct";
import { mayBeItsOwn, providerPauseMs, troubleOf } from "../../gateway/faults";
import { stringOf } from "../../gateway/json";
import type { Refused } from "../../gateway/relay";
import { type Asking, type ModelReply, speechOf } from "./speech";
import type { Unanswered } from "./types";

/** docs/judges.md states each of these. */
export const PATIENCE = {
  replySec: 900,
  /** Tries that may have been billed, and gave nothing. */
  silences: 2,
  /** Tries that the provider failed, or never had. */
  failures: 8,
  /** For a limit on the rate, while no other call to the model passes either. */
  limitedSec: 900,
  /** Of those waits, however many other calls pass. */
  limits: 60,
  /** Questions in a row that got no reply, after which the model is given up. */
  strikes: 3,
};

const REASONERS = /^(o\d|gpt-([5-9]|oss))/;
const TOO_LONG = /context.(length|size|window)|prompt is too long|request.too.large|too many tokens/i;
const FILTERED = /content.(filter|policy)|invalid_prompt|policy|moderation|flagged/i;

const failure = (problem: Unanswered["problem"], detail: string): Unanswered => ({
  ok: false,
  problem,
  detail,
});

/** The dealings with one model: waiting out its provider's trouble for a while, and knowing when to give up. */
export class ModelLine {
  /** Whether its limit on output has to cover thought as well. */
  reasons: boolean;
  /** Once set, it answers every question. */
  down: Unanswered | null = null;
  private takesSchema = true;
  private strikes = 0;
  private servedAt = 0;

  constructor(
    readonly model: PricedModel,
    private readonly parts: {
      gateway: DirectGateway;
      clock: RunnerClock;
      signal: AbortSignal;
      note(line: string): void;
    },
  ) {
    this.reasons = REASONERS.test(modelNameOf(model.id));
  }

  async put(asking: Asking): Promise<ModelReply | Unanswered> {
    const { gateway, clock, signal } = this.parts;
    const { id } = this.model;
    const speech = speechOf(id);
    const began = clock.now().getTime();
    const tries = { silences: 0, failures: 0, limits: 0 };
    for (let schema = this.takesSchema ? asking.schema : undefined; ;) {
      if (this.down) return this.down;
      const key = gateway.keys.of(providerOf(id));
      const sent = await gateway.send({
        model: this.model,
        dialect: speech.dialect,
        body: speech.request({ ...asking, schema }),
        timeoutMs: PATIENCE.replySec * 1000,
        signal,
      });
      signal.throwIfAborted();
      if (sent.kind === "unaffordable") return this.outOfMoney();
      if (sent.kind === "served") {
        this.takesSchema &&= schema === asking.schema;
        return this.take(sent, speech.reply(sent.body));
      }

      if (sent.kind === "timed-out" || sent.kind === "lost") {
        if (++tries.silences < PATIENCE.silences) continue;
        return sent.kind === "lost"
          ? this.strike("unavailable", `The provider of ${id} took the call and broke off.`)
          : this.strike("timed-out", `${id} gave no reply within ${PATIENCE.replySec} s.`);
      }
      if (sent.kind === "unreachable") {
        if (++tries.failures >= PATIENCE.failures)
          return this.strike("unavailable", `The provider of ${id} cannot be reached (${sent.code}).`);
        await clock.sleep(providerPauseMs(tries.failures, {}, clock.now()), signal);
        continue;
      }

      const trouble = troubleOf(providerOf(id), sent.status, sent.error);
      if (!trouble) {
        const rejection = this.rejection(sent);
        if (!schema || rejection.tooLong || rejection.problem === "refused") return rejection;
        // Not every server takes one.
        schema = undefined;
      } else if (trouble.needsLab) {
        await abortable(gateway.keys.refresh(), signal);
        if (gateway.keys.of(providerOf(id)) !== key && ++tries.failures < PATIENCE.failures) continue;
        const detail = `${trouble.reason} It is the benchmark's key, and not the lab's.`;
        return mayBeItsOwn(sent.status, sent.error)
          ? this.strike("unavailable", detail)
          : this.giveUp(failure("unavailable", detail));
      } else {
        const stalledMs = clock.now().getTime() - Math.max(began, this.servedAt);
        const over =
          sent.status === 429
            ? ++tries.limits >= PATIENCE.limits || stalledMs >= PATIENCE.limitedSec * 1000
            : ++tries.failures >= PATIENCE.failures;
        if (over) return this.strike("unavailable", trouble.reason);
        await clock.sleep(providerPauseMs(tries.failures + tries.limits, sent.headers, clock.now()), signal);
      }
    }
  }

  private take(
    { lowered, reasoned }: Extract<DirectOutcome, { kind: "served" }>,
    reply: ModelReply,
  ): ModelReply | Unanswered {
    this.strikes = 0;
    this.servedAt = this.parts.clock.now().getTime();
    this.reasons ||= reasoned || reply.text.trimStart().startsWith("<think>");
    return lowered && reply.ending === "cut" ? this.outOfMoney() : reply;
  }

  /** The provider's own words go to no log: they may name the account, and the run's lab is not its owner. */
  private rejection({ status, error }: Refused): Unanswered {
    const { id } = this.model;
    const words = [error.code, error.type, error.message].map(stringOf).join(" ");
    if (status === 413 || TOO_LONG.test(words))
      return { ...failure("unavailable", `The question is too long for ${id}.`), tooLong: true };
    if (FILTERED.test(words)) return failure("refused", `The provider of ${id} filtered the question.`);
    const code = /^\w{1,60}$/.exec(stringOf(error.code) || stringOf(error.type))?.[0];
    const why = this.parts.gateway.keys.hideInError([status, code ?? []].flat().join(", "));
    return failure("unavailable", `The provider of ${id} rejects the request (${why}).`);
  }

  private outOfMoney(): Unanswered {
    return this.giveUp(
      failure("budget", `The judging budget cannot pay for another call to ${this.model.id}.`),
    );
  }

  /** One question may fail for reasons of its own, and must not take the others with it. */
  private strike(problem: Unanswered["problem"], detail: string): Unanswered {
    if (++this.strikes >= PATIENCE.strikes) this.giveUp(failure("unavailable", detail));
    return failure(problem, detail);
  }

  private giveUp(why: Unanswered): Unanswered {
    if (!this.down) this.parts.note(`${why.detail} No more questions go to it.`);
    return (this.down ??= why);
  }
}
