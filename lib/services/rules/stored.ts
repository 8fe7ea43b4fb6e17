import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { UNRESTRICTED, whyNeverOpen, type Admission } from "@/lib/contracts/admission";
import { Refusal } from "@/lib/contracts/errors";
import { admissions } from "@/lib/db";
import { audit } from "../audit";
import { loadBenchmark, type Benchmark } from "../benchmarks/load";
import { lockBenchmark } from "../benchmarks/lock";
import type { Context, Transaction } from "../context";

export async function storedAdmission({ db }: Context, benchmarkId: string | undefined) {
  const [row] = benchmarkId
    ? await db.select().from(admissions).where(eq(admissions.benchmarkId, benchmarkId))
    : [];
  return { rules: row?.rules ?? UNRESTRICTED, filed: row?.filed ?? UNRESTRICTED };
}

export const admissionOf = async (ctx: Context, { id }: { id: string }) =>
  (await storedAdmission(ctx, id)).rules;

/** Waits for pushes, and for submissions that the old rules have let in. */
export async function holdBenchmark(ctx: Transaction, slug: string): Promise<Benchmark> {
  await lockBenchmark(ctx, slug);
  return loadBenchmark(ctx, slug);
}

function requireSound(rules: Admission): void {
  const problem = whyNeverOpen(rules);
  if (problem) throw new Refusal("invalid", `Nothing could be submitted: ${problem}.`);
}

/** Hold the benchmark first. What changes is logged, with what it was before. */
export async function writeAdmission(
  ctx: Transaction,
  by: { userId: string } | null,
  { id, slug }: { id: string; slug: string },
  next: { rules: Admission; filed?: Admission },
): Promise<void> {
  requireSound(next.rules);
  const stored = await storedAdmission(ctx, id);
  const row = { ...stored, ...next };
  if (isDeepStrictEqual(row, stored)) return;
  await ctx.db
    .insert(admissions)
    .values({ ...row, benchmarkId: id })
    .onConflictDoUpdate({ target: admissions.benchmarkId, set: row });

  const { closedTracks: wereClosed, ...before } = stored.rules;
  const { closedTracks: areClosed, ...after } = row.rules;
  if (!isDeepStrictEqual(before, after))
    await audit(ctx, by, "rules.changed", id, { benchmark: slug, before, after });
  for (const track of areClosed.filter((track) => !wereClosed.includes(track)))
    await audit(ctx, by, "track.closed", id, { benchmark: slug, track });
  for (const track of wereClosed.filter((track) => !areClosed.includes(track)))
    await audit(ctx, by, "track.reopened", id, { benchmark: slug, track });
}
