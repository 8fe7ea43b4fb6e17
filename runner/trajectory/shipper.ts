import type { Logger } from "pino";
import { type AccountKind, trajectoryReceiptSchema } from "@/lib/contracts/atif";
import { runnerPaths } from "@/lib/contracts/protocol";
import type { RunnerClock } from "../clock";
import type { PortalClient, Reply } from "../portal/client";
import { persist } from "../portal/retry";
import { Turns } from "../turns";
import type { RecordJournal } from "./journal";

/** A portal that fails at one batch this often is not having an outage, and must not hold up the run's end. */
const MAX_FAILURES = 20;

export interface Destination {
  attempt: string;
  portal: Pick<PortalClient, "call">;
  clock: RunnerClock;
  log: Logger;
}

/** Sends a journal to the portal. Only the portal keeps the place, so a restart or a lost reply doubles nothing. */
export class Shipper {
  private readonly turns = new Turns();
  private sent = 0;

  constructor(
    readonly journal: RecordJournal,
    private readonly kind: AccountKind,
    private readonly to: Destination,
  ) {}

  get behind(): boolean {
    return this.sent < this.journal.bytes;
  }

  /** Sends all that there is, waiting through outages if it is `patient`. Throws if the portal will not have it. */
  ship(signal: AbortSignal, patient = true): Promise<void> {
    const { attempt, portal } = this.to;
    return this.turns.take(async () => {
      await this.journal.flush();
      while (this.sent < this.journal.end) {
        const batch = { kind: this.kind, start: this.sent, ...(await this.journal.read(this.sent)) };
        let failures = 0;
        const tryOnce = async (): Promise<Reply> => {
          const reply = await portal.call("POST", runnerPaths.attempt(attempt, "trajectory"), batch, signal);
          if (reply.status === 500) failures++;
          // A reply that broke off on its way says nothing, and the batch can safely be sent again.
          return reply.status === 200 && !reply.body ? { ...reply, status: null } : reply;
        };
        const giveUp = () => !patient || failures >= MAX_FAILURES;
        const reply = await persist("send the trajectory", tryOnce, { ...this.to, signal, giveUp });
        const next = trajectoryReceiptSchema.safeParse(reply.body).data?.next;
        if (next === undefined || next === this.sent) throw new Error(reply.summary);
        this.sent = next;
      }
    }, signal);
  }
}
