import { Refusal } from "@/lib/contracts/errors";
import type { About, Budget } from "@/lib/contracts/published";
import type { TaskSpec } from "@/lib/contracts/task";
import { benchmarks, tracks } from "@/lib/db";
import type { BoardRules, Stat } from "@/lib/scoring";
import { audit } from "../audit";
import type { Transaction } from "../context";
import { loadBenchmark, type Benchmark } from "./load";
import { describedVersion, pinEdition, refuseUnscorable } from "./pin";

export interface DescribedBenchmark {
  slug: string;
  name: string;
  summary: string;
  rules: BoardRules;
  defaultStat: Stat;
  runsPerTask: number;
  about: About | null;
  /** May be empty, as an entry from elsewhere needs no track. */
  tracks: { slug: string; name: string; budget: Budget }[];
  tasks: { slug: string; spec: TaskSpec }[];
}

/** Adds a benchmark whose tasks have no files, so that it takes results and no agents. The caller decides who may. */
export async function createDescribedBenchmark(
  ctx: Transaction,
  actor: { userId: string } | null,
  { rules, tracks: described, tasks, ...settings }: DescribedBenchmark,
): Promise<Benchmark> {
  const { slug } = settings;
  refuseUnscorable(slug, rules, tasks);
  const [created] = await ctx.db
    .insert(benchmarks)
    .values({ ...settings, createdAt: ctx.clock.now() })
    .onConflictDoNothing()
    .returning({ id: benchmarks.id });
  if (!created) throw new Refusal("conflict", `There is already a benchmark "${slug}". Choose another slug.`);
  if (described.length > 0) {
    await ctx.db
      .insert(tracks)
      .values(described.map((track, position) => ({ ...track, benchmarkId: created.id, position })));
  }
  await audit(ctx, actor, "benchmark.created", created.id, { slug });
  await pinEdition(ctx, actor, { ...created, slug }, rules, tasks.map(describedVersion));
  return loadBenchmark(ctx, slug);
}
