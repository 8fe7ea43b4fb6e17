import type { BenchmarkManifest } from "@/lib/contracts/benchmark";
import { benchmarks, only, tracks } from "@/lib/db";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { readTask } from "@/lib/formats/task-manifest";
import { storeBundle } from "../bundles";
import { transact, type Context } from "../context";
import { findBenchmark } from "./load";
import { pinEdition, refuseUnscorable, type TaskVersion } from "./pin";

export interface BundledTask extends TaskVersion {
  bundle: FrozenBundle;
}

export async function readBundledTask(slug: string, bundle: FrozenBundle): Promise<BundledTask> {
  const { spec, instruction } = await readTask(bundle, slug);
  return { slug, hash: bundle.hash, runnable: true, spec, instruction, bundle };
}

interface BenchmarkSource {
  slug: string;
  manifest: BenchmarkManifest;
  tasks: { slug: string; bundle: FrozenBundle }[];
}

/**
 * Adds a benchmark, or pins a new edition if its tasks or rules have changed. What is stored stays as it is:
 * earlier task versions, a benchmark's settings, and the limits of a track that runs may already share.
 */
export async function installBenchmark(
  ctx: Context,
  { slug, manifest, tasks }: BenchmarkSource,
): Promise<void> {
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
