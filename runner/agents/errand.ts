import type { LogWriter } from "../attempt/logs";
import { type JobEnd, runJob } from "../sandboxes/run-job";
import type { Job, Sandbox } from "../sandboxes/sandbox";
import type { Preparation } from "./preparation";

const TAIL_BYTES = 16 * 1024;

export interface ErrandEnd extends JobEnd {
  /** The end of what it wrote. */
  said: string;
}

/** Runs a job that prepares an agent, with its output in the run's log. */
export async function runErrand(
  { logs, signal }: Pick<Preparation, "logs" | "signal">,
  sandbox: Sandbox,
  job: Job,
): Promise<ErrandEnd> {
  const output: LogWriter = logs.open("setup");
  let tail = Buffer.alloc(0);
  const onOutput = (chunk: Buffer) => {
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    return output.write(chunk);
  };
  try {
    return { ...(await runJob(sandbox, job, { signal, onOutput })), said: tail.toString() };
  } finally {
    output.end();
  }
}
