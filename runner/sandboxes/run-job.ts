import { mkdir } from "node:fs/promises";
import type { Usage } from "@/lib/contracts/protocol";
import { settlesWithin } from "../clock";
import { removeTree } from "../files/remove";
import { watchGpus } from "../gpus/use";
import type { Thaw } from "../limits/freeze";
import { JobClock } from "../limits/job-clock";
import { type Breach, memoryBreach, Watch } from "../limits/watch";
import { entryFor, type FirstProcess, type OnOutput, startFirstProcess } from "./first-process";
import type { Pauses } from "./pauses";
import type { Job, Launch, ProgramEnd, Sandbox, StartedSandbox } from "./sandbox";
import { makeTempFolders } from "./temp-folders";

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 60_000;
/** Only with no sandbox can a process outlive the job and hold its output open. */
const OUTPUT_TIMEOUT_MS = 2000;

const OUT_OF_MONEY: Breach = { limit: "budget", why: "it had spent its budget" };

/** The sandbox's first process never came up. */
export class NotStarted extends Error {}

export interface JobEnd {
  /** Null if the command was stopped. */
  exitCode: number | null;
  breach: Breach | null;
  /** Without its pauses. */
  durationMs: number;
  usage: Usage;
}

/** Completes "The grader ...". */
export function describeEnd({ breach, exitCode }: JobEnd): string {
  return breach ? `was stopped because ${breach.why}` : `exited with code ${exitCode}`;
}

export interface JobHooks {
  signal: AbortSignal;
  onOutput: OnOutput;
  pauses?: Pauses;
  /** Ends the command as one that has spent its budget. */
  stop?: AbortSignal;
  /** Called once, before the command begins, with what reads its figures so far. */
  onUsage?: (read: () => Usage & { usedSec: number }) => void;
  /** Called when the sandbox is up, just before the command begins. */
  onStart?: () => Promise<void>;
  startTimeoutMs?: number;
}

/**
 * Resolves once every process of the job has ended. It rejects if the sandbox failed or the signal was aborted,
 * and never for what the command did.
 */
export async function runJob(sandbox: Sandbox, given: Job, hooks: JobHooks): Promise<JobEnd> {
  hooks.signal.throwIfAborted();
  try {
    await mkdir(given.scratch, { recursive: true });
    const temp = given.root ? [] : await makeTempFolders(given.scratch, sandbox.owner);
    const free = temp.filter(({ target }) => !given.mounts.some((mount) => mount.target === target));
    const job = { ...given, mounts: [...free, ...given.mounts] };
    const launch = await sandbox.launch(job, entryFor(job.command));
    try {
      const first = await startFirstProcess(launch, { ...hooks, scratch: job.scratch, owner: sandbox.owner });
      const end = await supervise(job, launch, first, hooks).finally(() => first.dispose());
      await launch.finish?.();
      return end;
    } finally {
      await launch.dispose();
    }
  } finally {
    await removeTree(given.scratch);
  }
}

async function supervise(job: Job, launch: Launch, first: FirstProcess, hooks: JobHooks): Promise<JobEnd> {
  const over = new AbortController();
  const aborted = untilAborted(hooks.signal, over.signal);
  // A child that failed to spawn has no id, and Node would signal the runner's own process group instead.
  let kill = (): Promise<void> => Promise.resolve(void (first.child.pid && first.child.kill("SIGKILL")));
  const stop = async () => {
    over.abort();
    await kill();
    first.drain();
    if (!(await settlesWithin(STOP_TIMEOUT_MS, first.ended))) {
      first.child.kill("SIGKILL");
      throw new Error("The sandbox's processes would not end.");
    }
    await settlesWithin(OUTPUT_TIMEOUT_MS, first.outputEnded);
  };

  try {
    await untilReady(first, aborted, hooks);
    const tree = await launch.attach(first.child);
    kill = () => tree.kill();
    const folders = job.mounts.filter(({ writable }) => writable).map(({ source }) => source);
    const watch = new Watch(tree, folders, job.limits);
    const clock = new JobClock();
    const gpuUse = watchGpus(job.gpus ?? [], clock, over.signal);
    const usage = () => ({ ...watch.usage(), ...gpuUse() });
    hooks.onUsage?.(() => ({ ...usage(), usedSec: clock.elapsedMs / 1000 }));
    await hooks.onStart?.();
    hooks.signal.throwIfAborted();

    clock.start();
    first.proceed(job.secrets ?? {});
    const end: Pick<JobEnd, "exitCode" | "breach"> & { program?: ProgramEnd } = await Promise.race([
      first.commandEnded.then((exitCode) => ({ exitCode, breach: null })),
      watch.untilBreach(clock, over.signal).then((breach) => ({ exitCode: null, breach })),
      untilAborted(hooks.stop, over.signal).then(() => ({ exitCode: null, breach: OUT_OF_MONEY })),
      obey(hooks.pauses, tree, clock, over.signal),
      first.ended.then((program) => ({ exitCode: program.code, breach: null, program })),
      aborted.then(() => ({ exitCode: null, breach: null })),
    ]);
    clock.stop();
    const durationMs = clock.elapsedMs;
    hooks.signal.throwIfAborted();
    if (end.program && (await tree.wasLost(end.program))) {
      throw new Error(
        `The sandbox was lost while it ran: ${first.complaints() || `exit code ${end.exitCode}`}`,
      );
    }

    // Whatever passed a limit is still at work, so nothing slow may come before it is stopped.
    if (!end.breach) await watch.findUnlisted();
    const sampled = end.breach?.limit === "memory" ? null : await watch.checkProcesses();
    const breach =
      end.breach ?? sampled ?? ((await tree.ranOutOfMemory?.()) ? memoryBreach(job.limits) : null);
    await stop();
    const disk = await watch.checkDisk();
    return { exitCode: end.exitCode, breach: breach ?? disk, durationMs, usage: usage() };
  } finally {
    if (!over.signal.aborted) await stop();
  }
}

/** Never settles, unless `signal` is aborted before `over` is. */
function untilAborted(signal: AbortSignal | undefined, over: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) resolve();
    signal?.addEventListener("abort", () => resolve(), { signal: over });
  });
}

/** Settles only if the sandbox could not be frozen or thawed. */
function obey(
  pauses: Pauses | undefined,
  tree: StartedSandbox,
  clock: JobClock,
  over: AbortSignal,
): Promise<never> {
  return new Promise((_resolve, reject) => {
    let thaw: Thaw | null = null;
    const letGo = async () => {
      const held = thaw;
      thaw = null;
      await held?.();
    };
    const apply = async (paused: boolean) => {
      if (paused) clock.stop();
      if (paused) thaw ??= await tree.freeze();
      if (!paused || over.aborted) await letGo();
      if (!paused && !over.aborted) clock.start();
    };
    pauses?.follow((paused) => apply(paused).catch(reject), over);
    over.addEventListener("abort", () => void letGo().catch(() => undefined));
  });
}

async function untilReady(first: FirstProcess, aborted: Promise<void>, hooks: JobHooks): Promise<void> {
  const timeoutMs = hooks.startTimeoutMs ?? START_TIMEOUT_MS;
  const outcome = Promise.race([first.ready.then(() => "ready" as const), first.ended, aborted]);
  if (!(await settlesWithin(timeoutMs, outcome))) {
    throw new NotStarted(`The sandbox did not start within ${timeoutMs / 1000} s.`);
  }
  hooks.signal.throwIfAborted();
  const result = await outcome;
  if (result === "ready") return;
  await settlesWithin(OUTPUT_TIMEOUT_MS, first.outputEnded);
  throw new NotStarted(`The sandbox would not start: ${first.complaints() || `exit code ${result?.code}`}`);
}
