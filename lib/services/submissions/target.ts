import type { SubmitOptions } from "@/lib/contracts/api/submissions";
import { Refusal } from "@/lib/contracts/errors";
import { labsOf, type UserActor } from "../actor";
import { chooseTrack, isRunnable, loadBenchmark, type Benchmark, type Track } from "../benchmarks/load";
import type { Context } from "../context";

/** Where a submission goes: all that can be checked before its agent is read. */
export interface Target {
  lab: { id: string; slug: string; name: string; unlimited: boolean };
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

export async function chooseLab(
  ctx: Context,
  user: UserActor,
  slug: string | undefined,
): Promise<Target["lab"]> {
  const own = await labsOf(ctx, user);
  if (own.length === 0) {
    throw new Refusal(
      "forbidden",
      "Agents are submitted by labs. Create a lab, or accept an invitation to one.",
    );
  }
  const [lab, ...others] = own.filter((lab) =>
    slug === undefined ? user.tokenLabId === null || lab.id === user.tokenLabId : lab.slug === slug,
  );
  if (lab && others.length === 0) return lab;
  const choices = `Set lab to one of: ${own.map((lab) => lab.slug).join(", ")}.`;
  throw lab
    ? new Refusal("invalid", `You belong to several labs. ${choices}`)
    : new Refusal("forbidden", `You cannot submit for the lab "${slug}". ${choices}`);
}
