import { EventEmitter } from "node:events";
import type { ModelCall } from "@/lib/contracts/models";
import type { AgentEnd, RunRequest, Usage } from "@/lib/contracts/protocol";
import type { RunnerClock } from "../clock";
import type { Reporter } from "../portal/reporter";
import { Turns } from "../turns";

const PERIOD_MS = 15_000;
const MAX_CALLS_AN_EVENT = 1000;

type Reading = Usage & { usedSec: number };

const either = (a: number | null, b: number | null, join: (a: number, b: number) => number) =>
  a === null || b === null ? (a ?? b) : join(a, b);

/** What the agent has used, on top of what it had when this life of the runner began. */
export class UsageMeter extends EventEmitter<{ charged: [ModelCall] }> {
  private before: Reading;
  private read: (() => Reading) | null = null;
  private readonly calls: ModelCall[] = [];
  private readonly reports = new Turns();

  constructor(
    request: RunRequest,
    private readonly reporter: Reporter,
  ) {
    super();
    const { usage } = reporter.progress;
    const usedSec = usage?.usedSec ?? request.resume?.usedSec ?? 0;
    this.before = { cpuSec: null, peakMemoryMb: null, diskMb: null, ...usage, usedSec };
  }

  /** Takes the figures of the agent's job from here on, on top of those of any job before it. */
  follow(read: () => Reading): void {
    this.before = this.usage;
    this.read = read;
  }

  get usage(): Reading {
    const { before } = this;
    const now = this.read?.();
    if (!now) return before;
    return {
      ...now,
      cpuSec: either(before.cpuSec, now.cpuSec, (a, b) => a + b),
      peakMemoryMb: either(before.peakMemoryMb, now.peakMemoryMb, Math.max),
      usedSec: Math.round((before.usedSec + now.usedSec) * 1000) / 1000,
    };
  }

  /** Resolves once the call is spooled. Calls that end together share an event. */
  charge(call: ModelCall): Promise<void> {
    this.calls.push(call);
    return this.reports.take(async () => {
      if (this.calls.length === 0) return;
      const calls = this.calls.slice(0, MAX_CALLS_AN_EVENT);
      await this.reporter.emit("run.usage", { usage: this.usage, calls });
      this.calls.splice(0, calls.length);
      for (const call of calls) this.emit("charged", call);
    });
  }

  report(agentEnd?: AgentEnd): Promise<void> {
    return this.reports.take(() => this.reporter.emit("run.usage", { usage: this.usage, agentEnd }));
  }

  async reportEveryPeriod(clock: RunnerClock, signal: AbortSignal): Promise<void> {
    for (let reported = this.usage.usedSec; ;) {
      await clock.sleep(PERIOD_MS, signal);
      if (signal.aborted) return;
      // Nothing changes in a pause.
      if (this.usage.usedSec === reported) continue;
      reported = this.usage.usedSec;
      // A full disk must not end the agent; the report of its end does not pass over it.
      await this.report().catch(() => undefined);
    }
  }
}
