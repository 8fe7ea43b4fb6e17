import { EventEmitter, once } from "node:events";
import { toNanoUsd } from "@/lib/contracts/models";
import { abortable } from "../abortable";
import { AllowanceAccount } from "./allowance";
import { Denial } from "./denial";
import type { Holds } from "./holds";
import type { GatewayOptions } from "./options";
import { affordable, type Quote } from "./quote";

/** A wait for the portal that is longer than this stops the agent's clock. */
const PATIENCE_MS = 10_000;

export interface Reservation {
  /** On the output of each reply. */
  limit: number;
  /** The most that all its replies can have. */
  outputTokens: number;
  /** The money left does not pay for the limit that was wanted. */
  lowered: boolean;
  nanoUsd: number;
  end(spentNanoUsd: number): void;
}

/** Keeps what is spent, and what the calls in flight may cost, within the allowance. Amounts are in billionths. */
export class SpendingGuard {
  readonly cap: number | null;
  /** Settles once the portal has said what the run's other attempts hold. */
  readonly ready: Promise<unknown>;
  private readonly allowance: AllowanceAccount | null;
  private readonly events = new EventEmitter();
  private held = 0;
  private over = false;
  private line: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly options: Pick<GatewayOptions, "capUsd" | "allowance" | "clock" | "onExhausted">,
    private spent: number,
    private readonly holds: Holds,
  ) {
    this.cap = options.capUsd === null ? null : toNanoUsd(options.capUsd);
    this.allowance = this.cap === null ? null : new AllowanceAccount(this.cap, options);
    this.ready = Promise.allSettled([this.allowance?.draw(spent)]);
  }

  get left(): number {
    return Math.max(0, (this.allowance?.ceiling ?? Infinity) - this.spent);
  }

  /** With what the run's other attempts spent, or still hold. */
  get spentByRun(): number {
    return this.spent + (this.allowance ? Math.max(0, this.cap! - this.allowance.ceiling) : 0);
  }

  fitsNow(quote: Quote): boolean {
    return quote.costAt(quote.wanted) <= this.left - this.held;
  }

  /** Calls are let in by their order of arrival. Null means that the money left will never pay for this one. */
  reserve(quote: Quote, signal: AbortSignal): Promise<Reservation | null> {
    if (!this.allowance || quote.costAt(quote.wanted) === 0)
      return Promise.resolve(this.take(quote, quote.wanted));
    const { allowance } = this;
    const turn = this.line.then(() => this.admit(quote, allowance, signal));
    this.line = turn.catch(() => undefined);
    return turn;
  }

  /** Tells the runner, once, that the money has run out. */
  exhaust(): void {
    if (this.over) return;
    this.over = true;
    this.options.onExhausted();
  }

  /** Stops drawing ahead. A run that has ended can no longer run out. */
  close(): void {
    this.over = true;
    if (this.allowance) this.allowance.closed = true;
  }

  private async admit(
    quote: Quote,
    allowance: AllowanceAccount,
    signal: AbortSignal,
  ): Promise<Reservation | null> {
    const { answers } = allowance;
    for (;;) {
      signal.throwIfAborted();
      if (this.held > 0 && !this.fitsNow(quote)) {
        // The calls in flight will give most of theirs back.
        await once(this.events, "ended", { signal });
      } else if (quote.costAt(quote.least) > this.left) {
        if (allowance.answers > answers) return null;
        // Another attempt may have given some back.
        await this.draw(allowance, this.spent + quote.costAt(quote.least), signal);
      } else {
        const limit = this.fitsNow(quote) ? quote.wanted : affordable(quote, this.left);
        const need = this.spent + this.held + quote.costAt(limit);
        if (need <= allowance.granted) return this.take(quote, limit);
        await this.draw(allowance, need, signal);
      }
    }
  }

  /** Ends early when a call does, since what that gives back may be enough. */
  private async draw(allowance: AllowanceAccount, need: number, signal: AbortSignal): Promise<void> {
    const over = new AbortController();
    const hold = this.holds.open();
    void this.options.clock.sleep(PATIENCE_MS, over.signal).then(() => {
      if (!over.signal.aborted)
        hold.set({
          reason: "The portal cannot be reached for more of the budget.",
          needsLab: false,
          ours: true,
        });
    });
    const drawn = allowance.draw(need).catch(() => {
      throw new Denial(503, "no_allowance", "The portal gives this attempt no more of the budget.");
    });
    try {
      await abortable(Promise.race([drawn, once(this.events, "ended", { signal: over.signal })]), signal);
    } finally {
      over.abort();
      hold.clear();
    }
  }

  private take(quote: Quote, limit: number): Reservation {
    const nanoUsd = quote.costAt(limit);
    this.held += nanoUsd;
    this.allowance?.keepAhead(this.spent, this.held, 0);
    return {
      limit,
      outputTokens: quote.outputAt(limit),
      lowered: limit < quote.wanted,
      nanoUsd,
      end: (spentNanoUsd) => {
        this.held -= nanoUsd;
        this.spent += spentNanoUsd;
        this.allowance?.keepAhead(this.spent, this.held, spentNanoUsd);
        this.events.emit("ended");
      },
    };
  }
}
