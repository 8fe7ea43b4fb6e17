import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { Refusal } from "@/lib/contracts/errors";
import type { UserActor } from "../actor";
import { chooseTrack, isRunnable, loadBenchmark, type Benchmark, type Track } from "../benchmarks/load";
import type { Context } from "../context";
import { chooseLab, type ChosenLab } from "../labs/choose";
import { openTracks } from "../rules/admit";

/** Where a submission goes: all that can be checked before its agent is read. */
export interface SubmissionTarget {
  lab: ChosenLab;
  benchmark: Benchmark;
  track: Track;
  private: boolean;
  embargoUntil?: Date;
  trainingCutoff?: string;
  smoke: boolean;
  /** A maintainer allows the agent's git address or image to be a private one. */
  privateSource: boolean;
}

/** Where no track is named, an agent that `spends` goes to the first with a budget. */
export async function resolveTarget(
  ctx: Context,
  user: UserActor,
  options: SubmitOptions,
  { spends = false } = {},
): Promise<SubmissionTarget> {
  const benchmark = await loadBenchmark(ctx, options.benchmark);
  const lab = await chooseLab(ctx, user, options.lab);
  if (!isRunnable(benchmark)) {
    throw new Refusal(
      "invalid",
      `This portal holds ${benchmark.name}'s results and not its tasks' files, so it cannot run agents on it. Bring results of your own with \`assay import\`.`,
    );
  }
  const open = (await openTracks(ctx, benchmark)).filter(({ limits }) => limits && !limits.extends);
  const first = open.find(({ limits }) => spends && limits?.budgetUsd) ?? open[0];
  const track = chooseTrack(benchmark, options.track ?? first?.slug);
  if (!track.limits)
    throw new Refusal("invalid", `The track "${track.slug}" holds only results from elsewhere.`);
  if (track.limits.extends) {
    throw new Refusal(
      "invalid",
      `The track "${track.slug}" only goes on from finished runs on "${track.limits.extends}". Submit to that one, then use \`assay extend ID\`.`,
    );
  }
  if (options.privateSource && !user.maintainer)
    throw new Refusal("forbidden", "Only a maintainer can allow a private git address or image.");
  return {
    lab,
    benchmark,
    track,
    private: options.private || options.embargoUntil !== undefined,
    embargoUntil: options.embargoUntil === undefined ? undefined : new Date(options.embargoUntil),
    trainingCutoff: options.trainingCutoff,
    smoke: options.smoke,
    privateSource: options.privateSource,
  };
}
