import { benchmarks, only, tracks } from "@/lib/db";
import { readBundledTask } from "../benchmarks/bundled-task";
import { findBenchmark } from "../benchmarks/load";
import { pinEdition, refuseUnscorable } from "../benchmarks/pin";
import { storeBundle } from "../bundles";
import { transact } from "../context";

/** Adds a benchmark that takes agents, or pins a new edition of it. Its settings and tracks stay as they are. */
export async function installBenchmark(ctx, { slug, manifest, tasks }) {
  const { name, summary, defaultStat, runsPerTask, rules } = manifest;
  const read = await Promise.all(tasks.map((task) => readBundledTask(task.slug, task.bundle)));
  refuseUnscorable(slug, rules, read);

  await transact(ctx, async (ctx) => {
    const settings = { slug, name, summary, defaultStat, runsPerTask, createdAt: ctx.clock.now() };
    const benchmark =
      (await findBenchmark(ctx, slug)) ?? only(await ctx.db.insert(benchmarks).values(settings).returning());
    await ctx.db
      .insert(tracks)
      .values(manifest.tracks.map((track, position) => ({ ...track, benchmarkId: benchmark.id, position })))
      .onConflictDoNothing();
    await pinEdition(ctx, null, benchmark, rules, read);
    for (const { bundle } of read) await storeBundle(ctx, bundle);
  });
}
