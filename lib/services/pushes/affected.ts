import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import type { PushReport } from "@/lib/contracts/api/pushes";
import { tasks, taskVersions } from "@/lib/db";
import { TIE, type BoardRules } from "@/lib/scoring";
import type { Benchmark } from "../benchmarks/load";
import type { TaskVersion } from "../benchmarks/pin";
import { computeBoardFrom } from "../boards/compute";
import { settingsFor } from "../boards/get";
import { loadSource } from "../boards/source";
import type { Context } from "../context";
import { keyOf } from "./uploads";

/** Of every entry, private ones too. */
async function rowsOf(ctx: Context, benchmark: Benchmark): Promise<BoardEntry[]> {
  const { data } = await loadSource(ctx, benchmark.slug, sql`true`, { edition: benchmark.edition });
  const { board } = await computeBoardFrom(ctx, data, settingsFor(benchmark, {}), { lane: "pushes" });
  return board.entries;
}

const runsOf = ({ runs, pending }: BoardEntry) => runs + (pending?.runs ?? 0);

function suffers(before: BoardEntry, after: BoardEntry, gainsTasks: boolean): boolean {
  if (runsOf(after) < runsOf(before) || (gainsTasks && runsOf(before) > 0)) return true;
  return (["score", "mean"] as const).some((figure) => {
    const [was, is] = [before[figure], after[figure]];
    return was !== null && (is === null || Math.abs(is - was) > TIE);
  });
}

/** Computes the board as it is and as it would be. It is too slow for a transaction. */
export async function affectedEntries(
  ctx: Context,
  current: Benchmark,
  rules: BoardRules,
  versions: readonly TaskVersion[],
): Promise<PushReport["affected"]> {
  const stored = await ctx.db
    .select({ slug: tasks.slug, hash: taskVersions.hash, id: taskVersions.id })
    .from(taskVersions)
    .innerJoin(tasks, and(eq(tasks.id, taskVersions.taskId), eq(tasks.benchmarkId, current.id)));
  const ids = new Map(stored.map((version) => [keyOf(version), version.id]));
  const pinned = versions.map((version) => ({
    ...version,
    subtasks: version.spec.subtasks,
    versionId: ids.get(keyOf(version)) ?? randomUUID(),
  }));
  const had = new Set(current.edition.tasks.map(({ slug }) => slug));
  const gainsTasks = versions.some(({ slug }) => !had.has(slug));

  const before = await rowsOf(ctx, current);
  const after = await rowsOf(ctx, { ...current, edition: { ...current.edition, rules, tasks: pinned } });
  const later = new Map(after.map((row) => [row.id, row]));
  return before.flatMap((row) => {
    const next = later.get(row.id);
    if (!next || !suffers(row, next, gainsTasks)) return [];
    return [{ id: row.id, entry: row.entry, before: row.score, after: next.score }];
  });
}
