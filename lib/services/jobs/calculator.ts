import { Refusal } from "@/lib/contracts/errors";
import type { WorkerJob, JobInput, JobName, JobOutcome, JobOutput } from "./jobs";

/** More than the home page asks for at once, which is one board for each of up to 200 benchmarks. */
const MAX_JOBS = 256;
const MAX_IN_LANE = 64;
const RETRY_AFTER_SEC = 5;

export type RunJob = <Name extends JobName>(name: Name, input: JobInput<Name>) => Promise<JobOutput<Name>>;

/** Runs jobs wherever `perform` does: on a server, in worker threads. */
export class Calculator {
  /** How many jobs have met a full queue. A page that was made while this rose may be saying so. */
  turnedAway = 0;
  #underWay = 0;
  readonly #lanes = new Map<string, Promise<unknown>[]>();

  constructor(
    private readonly perform: (job: WorkerJob) => Promise<JobOutcome>,
    private readonly maxJobs = MAX_JOBS,
  ) {}

  run<Name extends JobName>(name: Name, input: JobInput<Name>, lane?: string): Promise<JobOutput<Name>> {
    return this.inOneTurn(lane, (run) => run(name, input));
  }

  /**
   * For work of several jobs, one after another. The turns of one `lane` come one at a time, so that however many there
   * are, they leave a thread for the rest, and only one holds half-made results.
   */
  async inOneTurn<Result>(lane: string | undefined, work: (run: RunJob) => Promise<Result>): Promise<Result> {
    const ahead = this.#lane(lane);
    if (this.#underWay >= this.maxJobs || ahead.length >= MAX_IN_LANE) {
      this.turnedAway++;
      throw new Refusal("unavailable", "Too many boards are being computed. Try again in a few seconds.", {
        retryAfterSec: RETRY_AFTER_SEC,
      });
    }
    this.#underWay++;
    const take = () => work(this.#run);
    const turn = ahead.at(-1)?.then(take, take) ?? take();
    ahead.push(turn);
    return turn.finally(() => {
      this.#underWay--;
      void ahead.shift();
    });
  }

  readonly #run: RunJob = async (name, input) => {
    const outcome = await this.perform({ name, input });
    if ("refusal" in outcome) throw new Refusal(outcome.refusal.code, outcome.refusal.message);
    return outcome.output as JobOutput<typeof name>;
  };

  /** A lane is named after a benchmark or a kind of work, so there are few. */
  #lane(name: string | undefined): Promise<unknown>[] {
    if (name === undefined) return [];
    if (!this.#lanes.has(name)) this.#lanes.set(name, []);
    return this.#lanes.get(name)!;
  }
}
