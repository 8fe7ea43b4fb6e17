import type { ImportRequest } from "@/lib/contracts/api/imports";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import type { UserActor } from "../actor";
import type { DescribedBenchmark } from "../benchmarks/create";
import { chooseTrack, describeTrack, findBenchmark, loadBenchmark, type Benchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { chooseLab, type ChosenLab } from "../labs/choose";
import { draftBenchmark, refuseOtherSettings } from "./draft";

/** Where an import goes. */
export interface ImportTarget {
  lab: ChosenLab;
  /** As it is, or as it will be made. */
  benchmark: DescribedBenchmark;
  existing: Benchmark | null;
  track: DescribedBenchmark["tracks"][number] | null;
  notices: string[];
}

export async function resolveImportTarget(
  ctx: Context,
  user: UserActor,
  request: ImportRequest,
): Promise<ImportTarget> {
  const { create } = request;
  if (create && !user.maintainer) {
    throw new Refusal(
      "forbidden",
      "Only a maintainer can create a benchmark. Import into one that exists, or ask a maintainer.",
    );
  }
  const lab = await chooseLab(ctx, user, request.lab);
  const existing = (await findBenchmark(ctx, request.benchmark)) ?? null;
  if (!existing && create) {
    const { benchmark, notices } = draftBenchmark(request, create);
    return { lab, benchmark, existing, track: benchmark.tracks[0] ?? null, notices };
  }

  const found = existing ?? (await loadOrAdvise(ctx, user, request.benchmark));
  const { edition, tracks, slug, name, summary, defaultStat, runsPerTask, about } = found;
  const benchmark = {
    ...{ slug, name, summary, defaultStat, runsPerTask, about },
    ...{ rules: edition.rules, tasks: edition.tasks, tracks: tracks.map(describeTrack) },
  };
  if (create) refuseOtherSettings(benchmark, request.results, create);
  if (request.track !== undefined && tracks.length === 0)
    throw new Refusal("invalid", `${name} has no tracks. Leave the track out.`);
  const track = request.track === undefined ? null : describeTrack(chooseTrack(found, request.track));
  const notices = create ? [`${name} exists already, so it is not created again.`] : [];
  return { lab, benchmark, existing: found, track, notices };
}

function loadOrAdvise(ctx: Context, user: UserActor, slug: string): Promise<Benchmark> {
  return loadBenchmark(ctx, slug).catch((error: unknown) => {
    if (!isRefusal(error) || !user.maintainer) throw error;
    throw new Refusal(error.code, `${error.message} To make it from these results, add --create.`);
  });
}
