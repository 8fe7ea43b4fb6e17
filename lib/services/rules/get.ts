import type { RulesView, StandingRules } from "@/lib/contracts/api/rules";
import { labsOf, VISITOR, type Actor } from "../actor";
import { describeTrack, loadBenchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { admissionState } from "./admit";
import { admissionOf } from "./stored";
import { entryCount, submissionTimes } from "./use";

export async function getRules(ctx: Context, actor: Actor, slug: string): Promise<RulesView> {
  const benchmark = await loadBenchmark(ctx, slug);
  const admission = await admissionOf(ctx, benchmark);
  const { closedTracks, ...rules } = admission;
  const labs = [];
  for (const lab of await labsOf(ctx, actor)) {
    if (lab.unlimited) continue;
    const whose = { benchmarkId: benchmark.id, labId: lab.id };
    labs.push({
      lab: { slug: lab.slug, name: lab.name },
      submissions: (await submissionTimes(ctx, whose, rules.periodDays)).length,
      entries: await entryCount(ctx, whose),
    });
  }
  return {
    ...rules,
    benchmark: { slug, name: benchmark.name },
    state: admissionState(ctx, admission),
    tracks: benchmark.tracks.map((track) => ({
      ...describeTrack(track),
      closed: closedTracks.includes(track.slug),
    })),
    labs,
  };
}

/** For cached pages, which must show nothing that the clock changes. */
export const standingRules = (ctx: Context, slug: string): Promise<StandingRules> =>
  getRules(ctx, VISITOR, slug);
