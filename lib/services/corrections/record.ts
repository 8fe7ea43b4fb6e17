import { eq } from "drizzle-orm";
import type { TaskChange } from "@/lib/contracts/api/corrections";
import { carriedRuns, corrections, only } from "@/lib/db";
import { quoteAll } from "@/lib/formats/wording";
import { loadBenchmark, type Benchmark } from "../benchmarks/load";
import type { Transaction } from "../context";
import { classifyChanges, taskChanges, rulesChange } from "./changes";
import { stage } from "./stage";

type Origin = { source: "catalog" } | { source: "push"; userId: string; note: string | undefined };

const OPENINGS = {
  catalog: "A new release of Assay changed this benchmark.",
  push: "A maintainer pushed this edition, and gave no note.",
};

function ownNote(source: Origin["source"], changes: TaskChange[]): string {
  const replaced = changes.filter(({ kind }) => kind === "rerun").map(({ task }) => task);
  const dropped = `Runs on earlier versions of ${quoteAll(replaced)} do not count on it, and were not run again.`;
  return replaced.length > 0 ? `${OPENINGS[source]} ${dropped}` : OPENINGS[source];
}

/**
 * Leaves the public note of an edition that was just pinned with no preview, if one was. Nobody chose to drop runs
 * by upgrading, so the catalog's keeps those that need only a rescore. It spends nothing on the others.
 */
export async function recordEdition(ctx: Transaction, before: Benchmark, origin: Origin): Promise<void> {
  const { edition } = await loadBenchmark(ctx, before.slug);
  if (edition.id === before.edition.id) return;
  const { source } = origin;
  const changes =
    source === "push"
      ? taskChanges(before.edition.tasks, edition.tasks)
      : (await classifyChanges(ctx, before.edition.tasks, edition.tasks)).map((change) =>
          change.kind === "regrade" ? { ...change, kind: "rerun" as const } : change,
        );
  const { userId = null, note = ownNote(source, changes) } = origin.source === "push" ? origin : {};
  const now = ctx.clock.now();
  const correction = only(
    await ctx.db
      .insert(corrections)
      .values({
        ...{ benchmarkId: before.id, state: "applied", source, changes, editionId: edition.id, note, userId },
        ...{
          rules: rulesChange(before.edition, edition.rules),
          createdAt: now,
          startedAt: now,
          closedAt: now,
        },
      })
      .returning(),
  );
  const rescored = changes.filter(({ kind }) => kind === "rescore");
  await stage(ctx, { correction: { ...correction, changes: rescored }, benchmark: before, target: edition });
  await ctx.db.update(carriedRuns).set({ applied: true }).where(eq(carriedRuns.correctionId, correction.id));
}
