import type { GatewayOptions } from "./options";

const MINUTE_MS = 60_000;
/** It keeps in hand what was spent in this many minutes, within these shares of the cap. */
const AHEAD = { minutes: 20, least: 0.05, most: 0.25 };

/** The part of the run's cap that the portal has set aside for this attempt. Amounts are in billionths. */
export class AllowanceAccount {
  granted = 0;
  ceiling: number;
  /** Counts the portal's answers. */
  answers = 0;
  closed = false;
  private drawing: Promise<void> | null = null;
  private readonly minutes = new Map<number, { spent: number; mostHeld: number }>();

  constructor(
    private readonly cap: number,
    private readonly portal: Pick<GatewayOptions, "allowance" | "clock">,
  ) {
    this.ceiling = cap;
  }

  /** Joins a request that is under way, so the caller must look again at what it has. */
  draw(need: number): Promise<void> {
    const wantNanoUsd = Math.ceil(Math.min(this.cap, need + this.recent().ahead));
    this.drawing ??= this.portal
      .allowance({ wantNanoUsd })
      .then(({ grantedNanoUsd, ceilingNanoUsd }) => {
        this.granted = grantedNanoUsd;
        this.ceiling =
          grantedNanoUsd < wantNanoUsd ? grantedNanoUsd : Math.max(grantedNanoUsd, ceilingNanoUsd);
        this.answers++;
      })
      .finally(() => (this.drawing = null));
    return this.drawing;
  }

  /** Draws more once half of what was in hand has gone, so that calls do not wait for the portal. */
  keepAhead(spent: number, held: number, justSpent: number): void {
    const minute = this.minute();
    const sofar = this.minutes.get(minute) ?? { spent: 0, mostHeld: 0 };
    this.minutes.set(minute, { spent: sofar.spent + justSpent, mostHeld: Math.max(sofar.mostHeld, held) });
    const { ahead, mostHeld } = this.recent();
    if (this.closed || this.granted >= Math.min(this.ceiling, spent + mostHeld + ahead / 2)) return;
    // A call that needs the money hears of the failure.
    this.draw(spent + mostHeld).catch(() => undefined);
  }

  private minute(): number {
    return Math.floor(this.portal.clock.now().getTime() / MINUTE_MS);
  }

  private recent(): { ahead: number; mostHeld: number } {
    const oldest = this.minute() - AHEAD.minutes;
    let [spent, mostHeld] = [0, 0];
    for (const [minute, use] of this.minutes) {
      if (minute < oldest) this.minutes.delete(minute);
      else [spent, mostHeld] = [spent + use.spent, Math.max(mostHeld, use.mostHeld)];
    }
    return { ahead: Math.min(Math.max(spent, this.cap * AHEAD.least), this.cap * AHEAD.most), mostHeld };
  }
}
