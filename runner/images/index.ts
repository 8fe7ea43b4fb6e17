import { type Performance, timed } from "../attempt/performance";
import type { Task } from "../attempt/task";
import type { AttemptVerdict } from "../attempt/verdict";
import { withImage } from "./in-engine";
import { clearLeft } from "./left";
import { withCopiedFiles } from "./on-host";
import { Substitutes } from "./substitutes";
import type { Substituted } from "./system";

/**
 * Lends `work` the task with its environment made ready: `spec.image` is then the image to run, and `environment`
 * the starting files. The verdict records what stood in for the images that the task names.
 */
export async function withEnvironment(
  performance: Performance,
  task: Task,
  work: (task: Task) => Promise<AttemptVerdict>,
): Promise<AttemptVerdict> {
  const { sandbox, settings, timings, logs, signal } = performance;
  const { spec, dockerfile } = task;
  const { images } = sandbox;
  const substitutes = new Substitutes(settings.imageSubstitutes);

  async function noting(ready: Task, used: Substituted = substitutes.used): Promise<AttemptVerdict> {
    for (const each of used) logs.note(`In place of the image ${each.wanted}, this run has ${each.used}.`);
    if (ready.system && !ready.system.leftAs)
      logs.note(
        `The workspace is ${ready.system.workspace}. What is changed outside it does not reach the grader.`,
      );
    const verdict = await work(ready);
    if (verdict.status !== "graded" || used.length === 0) return verdict;
    return { ...verdict, notes: { ...verdict.notes, substitutes: used } };
  }

  if (images && (dockerfile ?? spec.root)) {
    try {
      return await withImage(performance, images, task, substitutes, noting);
    } finally {
      if (spec.inspects === "container") await clearLeft(performance, images);
    }
  }
  if (!spec.image) return dockerfile ? withCopiedFiles(performance, task, dockerfile, noting) : work(task);
  const image = (images && substitutes.for(spec.image)) ?? spec.image;
  await timed(timings, "fetchMs", () => sandbox.prepareImage(image, signal));
  return noting({ ...task, spec: { ...spec, image } });
}
