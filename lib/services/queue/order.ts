export interface LabTurn {
  start: number;
  end: number;
}

export interface Orderable {
  labId: string;
  /** The order of arrival. */
  position: number;
  smoke: boolean;
  /** It has been offered before, and so has had its turn. */
  retry: boolean;
  /** What it reserves of a runner: seconds, for each GPU. */
  cost: number;
}

/**
 * Start-time fair queueing (Goyal, Vin and Cheng, 1996). Each lab's runs lie end to end on one scale, each as
 * long as its cost, and the earliest start goes next. A lab that has been away joins at the latest start so far,
 * so it saves up no credit. Nothing here depends on when a run ends, so a place that is shown is the real one.
 */
export class LabTurns {
  readonly #labs: Map<string, LabTurn>;
  #now = 0;

  constructor(stored: Iterable<[string, LabTurn]>) {
    this.#labs = new Map(stored);
    for (const { start } of this.#labs.values()) this.#now = Math.max(this.#now, start);
  }

  /** Gives the lab's new turn, to be stored, if the run used one. */
  take({ labId, cost, retry }: Orderable): LabTurn | null {
    if (retry) return null;
    const start = this.#nextStart(labId);
    const turn = { start, end: start + cost };
    this.#labs.set(labId, turn);
    this.#now = start;
    return turn;
  }

  /** Yields the runs in order. Only those that the caller takes, before it asks for the next, cost their lab a turn. */
  *walk<Run extends Orderable>(runs: readonly Run[]): Generator<Run> {
    yield* runs.filter(({ retry }) => retry).sort((a, b) => a.position - b.position);

    // Each lab's line has its head last.
    const lines = new Map<string, Run[]>();
    const fresh = runs.filter(({ retry }) => !retry);
    for (const run of fresh.sort((a, b) => Number(a.smoke) - Number(b.smoke) || b.position - a.position))
      if (!lines.get(run.labId)?.push(run)) lines.set(run.labId, [run]);

    const ahead = (a: Run, b: Run) =>
      (this.#nextStart(a.labId) - this.#nextStart(b.labId) || a.position - b.position) < 0;
    while (lines.size > 0) {
      const first = [...lines.values()].reduce((a, b) => (ahead(b.at(-1)!, a.at(-1)!) ? b : a));
      const run = first.pop()!;
      if (first.length === 0) lines.delete(run.labId);
      yield run;
    }
  }

  #nextStart(labId: string): number {
    return Math.max(this.#now, this.#labs.get(labId)?.end ?? 0);
  }
}
