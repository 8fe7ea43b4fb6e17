import { milestones } from "@/lib/db";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { dispatch } from "../attempts/dispatch";
import { chooseTrack, loadBenchmark } from "../benchmarks/load";
import { transact, type Context } from "../context";
import { portalLab } from "../labs/portal-labs";
import { agentOfBundle } from "./receive";
import { recordSubmission } from "./record";

/**
 * Submits the example agents the first time that an installation starts, and never again. All or none are
 * stored. Returns how many were submitted.
 */
export async function submitExamples(
  ctx: Context,
  benchmarkSlugs: string[],
  bundles: FrozenBundle[],
): Promise<number> {
  const agents = await Promise.all(bundles.map(agentOfBundle));
  const count = await transact(ctx, async (ctx) => {
    const reached = await ctx.db
      .insert(milestones)
      .values({ name: "examples-submitted", reachedAt: ctx.clock.now() })
      .onConflictDoNothing()
      .returning();
    if (reached.length === 0) return 0;

    for (const slug of benchmarkSlugs) {
      const benchmark = await loadBenchmark(ctx, slug);
      const lab = await portalLab(ctx, "examples");
      const target = {
        lab,
        benchmark,
        track: chooseTrack(benchmark, undefined),
        private: false,
        smoke: false,
        privateSource: false,
      };
      for (const agent of agents) await recordSubmission(ctx, null, target, agent, null);
    }
    return benchmarkSlugs.length * agents.length;
  });
  await dispatch(ctx);
  return count;
}
