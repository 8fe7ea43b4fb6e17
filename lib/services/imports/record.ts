import { isDeepStrictEqual } from "node:util";
import { eq, sql } from "drizzle-orm";
import { entries, imports, only, outsidePapers, outsideRuns } from "@/lib/db";
import type { UserActor } from "../actor";
import { audit } from "../audit";
import { createDescribedBenchmark } from "../benchmarks/create";
import { taskIdsOf } from "../benchmarks/pin";
import type { Transaction } from "../context";
import { returnEntry } from "../ledger/withdrawals";
import { admitImport } from "./admit";
import { inBatches } from "./batches";
import { bytesOf, measuresOf } from "./papers";
import type { ImportPlan } from "./plan";

const ENTRIES_A_STATEMENT = 200;
const RUNS_A_STATEMENT = 1000;
const PAPERS_A_STATEMENT = 20;

/** Stores what the plan adds. Gives the import's id, or null if it adds no run. */
export async function recordImport(
  ctx: Transaction,
  user: UserActor,
  plan: ImportPlan,
): Promise<string | null> {
  await admitImport(ctx, plan);
  const { lab, existing, track } = plan.target;
  const benchmark = existing ?? (await createDescribedBenchmark(ctx, user, plan.target.benchmark));
  const createdAt = ctx.clock.now();
  const shared = { benchmarkId: benchmark.id, labId: lab.id, createdAt };

  for (const { id, stored, outside } of plan.entries) {
    if (!stored || isDeepStrictEqual(stored.outside, outside)) continue;
    await ctx.db.update(entries).set({ outside }).where(eq(entries.id, id));
    if (!stored.outside?.source && outside.source)
      await audit(ctx, user, "entry.source-given", id, { url: outside.source.url });
  }
  if (plan.addedRuns === 0) return null;

  const trackId = benchmark.tracks.find(({ slug }) => slug === track?.slug)?.id;
  const newEntries = plan.entries.filter(({ stored }) => !stored);
  for await (const batch of inBatches(newEntries, ENTRIES_A_STATEMENT)) {
    await ctx.db.insert(entries).values(
      batch.map(({ id, key, given, visibility, outside }) => ({
        ...{ ...shared, id, trackId, visibility, outside, outsideKey: key },
        ...{ name: given.name, model: given.model ?? "", sandboxed: false },
        provenance: "self-reported" as const,
      })),
    );
  }

  const { format, addedRuns } = plan;
  const { id } = only(
    await ctx.db
      .insert(imports)
      .values({ ...shared, userId: user.userId, format, runs: addedRuns })
      .returning(),
  );
  const taskIds = await taskIdsOf(ctx, benchmark.id);
  const runs = plan.entries.flatMap(({ id: entry, added }) => added.map((run) => ({ entry, run })));
  for await (const batch of inBatches(runs, RUNS_A_STATEMENT)) {
    const rows = batch.map(({ entry, run: { paper, ...run } }) => ({
      ...run,
      entry,
      task: taskIds.get(run.task),
      measures: paper && measuresOf(paper),
    }));
    // One parameter for the batch: building and binding nine for each run takes longer than storing them.
    await ctx.db.execute(sql`
      insert into ${outsideRuns} (entry_id, import_id, task_id, key, status, results, measures, tests, cost_usd, hours, created_at)
      select entry, ${id}::uuid, task, key, status, results, measures, tests, "costUsd", hours, ${createdAt.toISOString()}::timestamptz
      from json_to_recordset(${JSON.stringify(rows)}::text::json)
        as run(entry uuid, task uuid, key text, status text, results jsonb, measures jsonb, tests jsonb, "costUsd" float8, hours float8)`);
  }
  const papers = runs.flatMap(({ entry, run: { task, key, paper } }) =>
    paper ? [{ entry, task: taskIds.get(task), key, paper, bytes: bytesOf(paper) }] : [],
  );
  for await (const batch of inBatches(papers, PAPERS_A_STATEMENT)) {
    await ctx.db.execute(sql`
      insert into ${outsidePapers} (outside_run_id, paper, bytes)
      select run.id, given.paper, given.bytes
      from json_to_recordset(${JSON.stringify(batch)}::text::json)
        as given(entry uuid, task uuid, key text, paper jsonb, bytes int)
      join ${outsideRuns} run on (run.entry_id, run.task_id, run.key) = (given.entry, given.task, given.key)`);
  }
  const touched = plan.entries.filter(({ added }) => added.length > 0).map((entry) => entry.id);
  for (const { id, stored, added } of plan.entries)
    if (stored && added.length > 0) await returnEntry(ctx, user, id);
  await audit(ctx, user, "import.created", id, { format, runs: addedRuns, entries: touched });
  return id;
}
