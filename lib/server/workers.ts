import { availableParallelism } from "node:os";
import type { Logger } from "pino";
import { Piscina } from "piscina";
import { Refusal } from "@/lib/contracts/errors";
import { Calculator } from "@/lib/services/jobs/calculator";
import type { WorkerJob, JobOutcome } from "@/lib/services/jobs/jobs";
import type { Closers } from "./closers";

const IDLE_MS = 10 * 60 * 1000;
const HEAP_MB = 2048;

/** `filename` is the built worker.ts. A thread that dies fails only its own job, and another takes its place. */
export function startWorkers(filename: string, log: Logger, closers: Closers): Calculator {
  const pool = new Piscina<WorkerJob, JobOutcome>({
    filename,
    minThreads: 0,
    // At least two, so that one long job does not hold up every other board.
    maxThreads: Math.max(2, Math.min(availableParallelism() - 1, 4)),
    idleTimeout: IDLE_MS,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    recordTiming: false,
  });
  pool.on("error", (err) => log.error({ err }, "A worker thread failed"));
  let stopping = false;
  closers.add(() => {
    stopping = true;
    return pool.destroy();
  });
  // A job that the stop cuts short is no fault to log, and one that comes later must not start a thread.
  const stopped = () => new Refusal("unavailable", "The portal is stopping. Try again shortly.");
  return new Calculator(async (job) => {
    if (stopping) throw stopped();
    return pool.run(job).catch((error: unknown) => {
      throw stopping ? stopped() : error;
    });
  });
}
