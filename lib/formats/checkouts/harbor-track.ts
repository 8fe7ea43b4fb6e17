import { stringify } from "smol-toml";
import type { TaskSpec } from "@/lib/contracts/task";
import { problemsOfTask } from "@/lib/scoring";
import type { HarborTask } from "./harbor-task";

/** For what no task states. Harbor sets no limit there, and a track must. */
const UNSTATED = { timeSec: 3600, cpus: 1, memoryMb: 2048, diskMb: 10_240, processes: 1024, budgetUsd: 5 };

/** The benchmark.toml of tasks that came with none. Its one track has room for each of them. */
export function manifestFor(name: string, tasks: HarborTask[]): string {
  const most = (asked: (spec: TaskSpec) => number | null, unstated: number) =>
    tasks.reduce((most, { spec }) => Math.max(most, asked(spec) ?? unstated), 0);
  const track = {
    slug: "default",
    name: "As the tasks ask",
    time_sec: Math.ceil(most((spec) => spec.agentTimeoutSec, UNSTATED.timeSec)),
    budget_usd: UNSTATED.budgetUsd,
    cpus: most((spec) => spec.cpus, UNSTATED.cpus),
    memory_mb: most((spec) => spec.memoryMb, UNSTATED.memoryMb),
    disk_mb: most((spec) => spec.storageMb, UNSTATED.diskMb),
    processes: UNSTATED.processes,
    gpus: most((spec) => spec.gpus, 0),
    // A task that says otherwise narrows it for itself.
    network: "open",
  };
  const haveReferences = tasks.every(
    ({ slug, spec }) => problemsOfTask({ slug, ...spec }, { normalization: "ratio", floor: 0 }).length === 0,
  );
  return stringify({
    name: name.slice(0, 80),
    summary: "Tasks in Harbor's layout, each graded by its own tests.",
    normalization: haveReferences ? "ratio" : "none",
    default_stat: "mean",
    tracks: [track],
  });
}
