import { eq } from "drizzle-orm";
import { benchmarks } from "@/lib/db";
import { lockName } from "@/lib/db/lock";
import type { Transaction } from "../context";
import { loadBenchmark, type Benchmark } from "./load";

const named = ({ db }: Transaction, slug: string) =>
  db.select({ id: benchmarks.id }).from(benchmarks).where(eq(benchmarks.slug, slug));

/** Whatever pins an edition takes its turn here, even while the benchmark does not exist yet. */
export async function lockBenchmark(ctx: Transaction, slug: string): Promise<void> {
  await lockName(ctx.db, `catalog:${slug}`);
  await named(ctx, slug).for("no key update");
}

/** The benchmark as it stands, and stays until the transaction ends. So no correction misses the runs that it adds. */
export async function holdEdition(ctx: Transaction, slug: string): Promise<Benchmark> {
  await named(ctx, slug).for("share");
  return loadBenchmark(ctx, slug);
}
