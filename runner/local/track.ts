import { BENCHMARK_MANIFEST, type BenchmarkManifest } from "@/lib/contracts/benchmark";
import { Refusal } from "@/lib/contracts/errors";
import { effectiveLimits, type Limits } from "@/lib/contracts/limits";
import type { TaskSpec } from "@/lib/contracts/task";
import { Known } from "@/lib/formats/catalog/known";

export interface TrackChoice {
  track?: string;
  /** These replace the track's and the task's. */
  limits?: Partial<Pick<Limits, "timeSec" | "budgetUsd" | "network" | "gpus">>;
}

/** As for a submission, the default is the first track, or the first with a budget for an agent that calls a model. */
export function chooseLimits(
  { tracks, spec }: { tracks: BenchmarkManifest["tracks"]; spec: TaskSpec },
  { track: wanted, limits: own = {} }: TrackChoice,
  callsModels: boolean,
): { track: string; limits: Limits } {
  const runnable = tracks.flatMap(({ slug, limits }) => (limits ? [{ slug, limits }] : []));
  const slugs = runnable.map(({ slug }) => slug);
  const problem = wanted !== undefined && new Known("track", slugs).problem(wanted);
  if (problem) throw new Refusal("invalid", `--track: ${problem}.`);
  const funded = callsModels ? runnable.find(({ limits }) => limits.budgetUsd > 0) : undefined;
  const track = runnable.find(({ slug }) => slug === wanted) ?? funded ?? runnable[0];
  if (!track) throw new Refusal("invalid", `${BENCHMARK_MANIFEST} has no [[tracks]] to run on. Add one.`);

  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  const { allow, ...limits } = {
    ...effectiveLimits(track.limits, spec),
    ...Object.fromEntries(given),
  };
  return { track: track.slug, limits: limits.network === "allow-list" ? { ...limits, allow } : limits };
}
