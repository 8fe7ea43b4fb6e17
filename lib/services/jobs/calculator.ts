import { Refusal } from "@/lib/contracts/errors";
import type { Job, JobInput, JobName, JobOutcome, JobOutput } from "./jobs";

/** More than the home page asks for at once, which is one board for each of up to 200 benchmarks. */
const MAX_JOBS = 256;
const RETRY_AFTER_SEC = 5;

/** Runs jobs wherever `perform` does: on a server, in worker threads. */
export class Calculator {
  /** How many jobs have met a full queue. A page that was made while this rose may be saying so. */
  turnedAway = 0;
  #underWay = 0;

  constructor(
    private readonly perform: (job: Job) => Promise<JobOutcome>,
    private readonly maxJobs = MAX_JOBS,
  ) {}

  async run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    if (this.#underWay >= this.maxJobs) {
      this.turnedAway++;
      throw new Refusal("unavailable", "Too many boards are being computed. Try again in a few seconds.", {
        retryAfterSec: RETRY_AFTER_SEC,
      });
    }
    this.#underWay++;
    const outcome = await this.perform({ name, input }).finally(() => this.#underWay--);
    if ("refusal" in outcome) throw new Refusal(outcome.refusal.code, outcome.refusal.message);
    return outcome.output as JobOutput<Name>;
  }
}
