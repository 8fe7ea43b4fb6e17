import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { Refusal } from "@/lib/contracts/errors";
import type { UserActor } from "../actor";
import { chooseTrack, isRunnable, loadBenchmark, type Benchmark, type Track } from "../benchmarks/load";
import type { Context } from "../context";
import { chooseLab, type ChosenLab } from "../labs/choose";

/** Where a submission goes: all that can be checked before its agent is read. */
export interface Target {
  lab: ChosenLab;
  benchmark: Benchmark;
  track: Track;
  private: boolean;
  smoke: boolean;
}

export async function resolveTarget(ctx: Context, user: UserActor, options: SubmitOptions): Promise<Target> {
  const benchmark = await loadBenchmark(ctx, options.benchmark);
  const lab = await chooseLab(ctx, user, options.lab);
  if (!isRunnable(benchmark)) {
    throw new Refusal(
      "invalid",
      `This portal holds ${benchmark.name}'s results and not its tasks' files, so it cannot run agents on it. Bring results of your own with \`assay import\`.`,
    );
  }
  const track = chooseTrack(benchmark, options.track ?? benchmark.tracks.find(({ limits }) => limits)?.slug);
  if (!track.limits)
    throw new Refusal("invalid", `The track "${track.slug}" holds only results from elsewhere.`);
  return {
    lab,
    benchmark,
    track,
    private: options.private,
    smoke: options.smoke,
  };
}
