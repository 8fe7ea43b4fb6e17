import { counted } from "@/lib/contracts/amounts";
import type { Resume } from "@/lib/contracts/resume";
import { prepareAgent, type PreparedAgent } from "../agents/prepare";
import { stopwatch } from "../clock";
import { handOver } from "../files/owner";
import type { Device } from "../gpus/discover";
import { withEnvironment } from "../images";
import { gradeLeft } from "../images/left";
import { inspect } from "../inspector";
import { Provisions } from "../provisions";
import { runAgent } from "./agent";
import { Bench } from "./bench";
import { grade } from "../graders";
import { monitored } from "../graders/rubric/monitor";
import type { AttemptVerdict } from "./verdict";
import { announceStart, type Performance, timed } from "./performance";
import type { Opening } from "./restart";
import { saveWork } from "./save";
import { sendStart, setStartAside } from "./start";
import { readTaskFolder, type Task } from "./task";

/** An attempt's steps, from fetching to the verdict. Whatever it throws is our fault and not the lab's. */
export function perform(performance: Performance, opening: Opening, gpus: Device[]): Promise<AttemptVerdict> {
  const { request, sandbox, tasks, transfers, timings, signal } = performance;
  const { limits, inspector, workspace } = request;
  if (inspector && workspace) return inspect(performance, inspector, workspace);
  const fill = (destination: string) =>
    timed(timings, "fetchMs", async () => {
      await transfers.fetch("task", request.taskVersion, destination);
      await handOver(destination, sandbox.owner);
    });
  return tasks.use(request.taskVersion, { fill, signal }, async (taskDir) => {
    const task = await readTaskFolder(taskDir, request.task);
    if (task.spec.gpus > limits.gpus)
      throw new Error(
        `The task needs ${counted(task.spec.gpus, "GPU")}, and the run was given ${limits.gpus}.`,
      );
    return withEnvironment(performance, task, (ready) => carryOut(performance, ready, opening, gpus));
  });
}

async function carryOut(
  performance: Performance,
  task: Task,
  opening: Opening,
  gpus: Device[],
): Promise<AttemptVerdict> {
  const { request, sandbox, settings, secrets, logs, timings, signal, dir } = performance;
  const { limits } = request;
  const { scrubber } = secrets;
  const provisions = new Provisions(performance, task);
  const bench = new Bench(task, logs, { dir, sandbox, settings, limits, gpus, scrubber, provisions, signal });
  try {
    const workspace =
      opening.step === "grade"
        ? await restore(performance, bench, opening.workspace)
        : await monitored(performance, task.spec, () => produce(performance, bench, opening));
    if (typeof workspace !== "string") return workspace;
    const grading = () => timed(timings, "gradeMs", () => grade(performance, bench, workspace));
    return await (task.system?.leftAs ? gradeLeft(performance, grading) : grading());
  } finally {
    await provisions.close();
  }
}

async function restore(performance: Performance, bench: Bench, hash: string): Promise<string> {
  const { transfers, timings } = performance;
  const workspace = await timed(timings, "fetchMs", () =>
    bench.folder("workspace", (dir) => transfers.fetch("workspace", hash, dir)),
  );
  await announceStart(performance);
  return workspace;
}

/** Runs the agent and saves its work. Gives the copy to grade, or a verdict if there can be none. */
async function produce(
  performance: Performance,
  bench: Bench,
  { step }: Opening,
): Promise<string | AttemptVerdict> {
  const { request, tasks, transfers, secrets, timings, dir } = performance;
  const missing = await secrets.load(transfers);
  if (step === "save") {
    await sendStart(performance, bench);
  } else {
    if (missing.length > 0) {
      const detail = `The lab no longer has the secret ${missing.join(" or ")}. Set it again, then resume the run.`;
      return { status: "infrastructure", detail, needsLab: true };
    }
    const fetchBundle = (into: string) =>
      timed(timings, "fetchMs", () => transfers.fetch("agent", request.agent, into));
    const preparation = {
      ...performance,
      taskImage: bench.task.spec.image,
      taskSystem: bench.task.system,
      fetchBundle,
      cache: tasks,
      scratch: dir,
    };
    const preparing = stopwatch();
    const refusal = await prepareAgent(preparation, (agent) => {
      if (agent.manifest.setup ?? agent.manifest.source) timings.prepareMs = preparing();
      return work(performance, bench, agent, step === "resume");
    });
    // It was prepared once, and its work so far must not become a zero because a package has since vanished.
    if (refusal && (step === "resume" || request.resume)) return { ...refusal, status: "infrastructure" };
    if (refusal) return refusal;
  }
  return timed(timings, "saveMs", () => saveWork(performance, bench));
}

async function work(performance: Performance, bench: Bench, agent: PreparedAgent, inPlace: boolean) {
  const { request, kept, timings } = performance;
  const resumed = inPlace || request.resume !== undefined;
  const startsAfresh = bench.task.spec.inspects === "container";
  if (startsAfresh && resumed)
    throw new Error(
      "The task's tests inspect the agent's container, so the agent cannot go on from saved files.",
    );
  if (startsAfresh) kept.markStartsAfresh();
  // Before the agent's deadline is set.
  await bench.provide();
  if (agent.manifest.image && bench.task.spec.install)
    performance.logs.note(
      "An agent with an image of its own is not shown the task's installed dependencies.",
    );
  if (!resumed) {
    await bench.folderAt(kept.logs);
    await timed(timings, "setupMs", () => bench.startingWorkspace(kept.workspace));
    await timed(timings, "setupMs", () => setStartAside(performance, bench));
  }
  if (request.resume && !inPlace) await fetchCheckpoint(performance, bench, request.resume);
  kept.markReady({ resumes: resumed || agent.manifest.resume !== undefined });

  let sending: Promise<void> | undefined;
  try {
    await runAgent(performance, bench, {
      agent,
      resumed,
      onStart: () => void (sending = sendStart(performance, bench)),
    });
  } finally {
    await sending;
  }
  return null;
}

async function fetchCheckpoint(
  { kept, transfers, timings, logs }: Performance,
  bench: Bench,
  resume: Resume,
) {
  await timed(timings, "fetchMs", async () => {
    await bench.folderAt(kept.workspace, (dir) => transfers.fetch("checkpoint", resume.checkpoint, dir));
    await bench.folderAt(kept.logs, async (dir) => {
      if (resume.logs) await transfers.fetch("logs", resume.logs, dir);
    });
  });
  const from =
    resume.cause === "extension" ? "the end of the run that this one extends" : "its last checkpoint";
  logs.note(`The agent goes on from ${from}, with ${Math.round(resume.usedSec)} s of its time used.`);
}
