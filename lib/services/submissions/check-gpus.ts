import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import type { PinnedTask, Track } from "../benchmarks/load";

/** No runner could ever take a run whose task needs more GPUs than its track gives. */
export function checkGpus(track: Track, tasks: PinnedTask[]): void {
  const given = track.limits!.gpus;
  const task = tasks.find(({ spec }) => spec.gpus > given);
  if (!task) return;
  throw new Refusal(
    "invalid",
    `The task "${task.slug}" needs ${counted(task.spec.gpus, "GPU")}, and the track "${track.slug}" gives ${given}. Choose a track that gives enough, or ask a maintainer for one.`,
  );
}
