import { isDeepStrictEqual } from "node:util";
import { and, eq, inArray, like, notExists } from "drizzle-orm";
import { runKey, type CatalogContent, type CatalogEntry, type CatalogRun } from "@/lib/contracts/catalog";
import { benchmarks, entries, outsideRuns, tasks, tracks } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import { sha256 } from "@/lib/formats/signature";
import { own } from "@/lib/scoring";
import type { Transaction } from "../context";
import { taskIdsOf } from "./pin";

type Row = typeof benchmarks.$inferSelect;

const KEY_PREFIX = "catalog:";

/** The same on every installation, so that a link to a published row means the same everywhere. */
function catalogEntryId(benchmark: string, entry: string): string {
  const digest = sha256(`${KEY_PREFIX}${benchmark}/${entry}`);
  return digest.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

/** The benchmark as it is stored now, with any edits. Labs' entries and imported runs are no part of it. */
export async function storedContent({ db }: Transaction, benchmark: Row): Promise<CatalogContent> {
  const { id, name, summary, defaultStat, runsPerTask, about } = benchmark;
  const fromCatalog = and(eq(entries.benchmarkId, id), like(entries.outsideKey, `${KEY_PREFIX}%`));
  const trackRows = await db.select().from(tracks).where(eq(tracks.benchmarkId, id));
  const entryRows = await db.select().from(entries).where(fromCatalog).for("update");
  const runRows = await db
    .select({ run: outsideRuns, task: tasks.slug })
    .from(outsideRuns)
    .innerJoin(entries, eq(entries.id, outsideRuns.entryId))
    .innerJoin(tasks, eq(tasks.id, outsideRuns.taskId))
    .where(fromCatalog);

  const runsOf = new Map<string, CatalogEntry["runs"]>(entryRows.map(({ id }) => [id, {}]));
  for (const { task, run } of runRows) {
    const { key, status, results, measures, costUsd, hours } = run;
    runsOf.get(run.entryId)![runKey({ task, key })] = {
      task,
      key,
      status,
      results,
      measures,
      costUsd,
      hours,
    };
  }
  return {
    settings: { name, summary, defaultStat, runsPerTask, about },
    tracks: Object.fromEntries(
      trackRows.map(({ slug, name, position, limits, budget }) => [slug, { name, position, limits, budget }]),
    ),
    entries: Object.fromEntries(
      entryRows.map(({ id, outsideKey, name, description, model, trackId, visibility, outside }) => [
        outsideKey!.slice(KEY_PREFIX.length),
        {
          ...{ name, description, model, visibility, outside: outside!, runs: runsOf.get(id)! },
          track: trackRows.find(({ id }) => id === trackId)?.slug ?? null,
        },
      ]),
    ),
  };
}

function changes<Value>(before: Record<string, Value>, after: Record<string, Value>) {
  return {
    written: Object.entries(after).filter(([key, value]) => !isDeepStrictEqual(value, own(before, key))),
    removed: Object.entries(before).filter(([key]) => !Object.hasOwn(after, key)),
  };
}

/** Writes only the rows that differ. */
export async function writeContent(
  ctx: Transaction,
  { id: benchmarkId, slug: benchmark }: Row,
  before: CatalogContent,
  after: CatalogContent,
): Promise<void> {
  const { db } = ctx;
  const createdAt = ctx.clock.now();
  if (!isDeepStrictEqual(before.settings, after.settings))
    await db.update(benchmarks).set(after.settings).where(eq(benchmarks.id, benchmarkId));

  const trackChanges = changes(before.tracks, after.tracks);
  for (const [slug, track] of trackChanges.written) {
    await db
      .insert(tracks)
      .values({ ...track, benchmarkId, slug })
      .onConflictDoUpdate({ target: [tracks.benchmarkId, tracks.slug], set: track });
  }
  const trackRows = await db.select().from(tracks).where(eq(tracks.benchmarkId, benchmarkId));
  const trackId = (slug: string | null) => trackRows.find((track) => track.slug === slug)?.id ?? null;
  const taskIds = await taskIdsOf(ctx, benchmarkId);

  const { written, removed } = changes(before.entries, after.entries);
  const newEntries = [];
  const newRuns = [];
  for (const [slug, { runs, track, ...entry }] of written) {
    const id = catalogEntryId(benchmark, slug);
    const fields = { ...entry, trackId: trackId(track) };
    const origin = { outsideKey: KEY_PREFIX + slug, provenance: "reported", sandboxed: false } as const;
    if (Object.hasOwn(before.entries, slug)) await db.update(entries).set(fields).where(eq(entries.id, id));
    else newEntries.push({ ...fields, ...origin, id, benchmarkId, createdAt });

    const storedRuns = own(before.entries, slug)?.runs ?? {};
    const runChanges = changes(storedRuns, runs);
    const which = ({ task, key }: CatalogRun) =>
      and(eq(outsideRuns.entryId, id), eq(outsideRuns.taskId, taskIds.get(task)!), eq(outsideRuns.key, key));
    for (const [, run] of runChanges.removed) await db.delete(outsideRuns).where(which(run));
    for (const [key, run] of runChanges.written) {
      const { task, ...values } = run;
      if (Object.hasOwn(storedRuns, key)) await db.update(outsideRuns).set(values).where(which(run));
      else newRuns.push({ ...values, entryId: id, taskId: taskIds.get(task)!, createdAt });
    }
  }
  await insertMany(db, entries, newEntries);
  await insertMany(db, outsideRuns, newRuns);

  const gone = removed.map(([slug]) => catalogEntryId(benchmark, slug));
  if (gone.length > 0) {
    await db.delete(outsideRuns).where(inArray(outsideRuns.entryId, gone));
    await db.delete(entries).where(inArray(entries.id, gone));
  }
  for (const [slug] of trackChanges.removed) {
    const unused = notExists(db.select().from(entries).where(eq(entries.trackId, tracks.id)));
    await db.delete(tracks).where(and(eq(tracks.id, trackId(slug)!), unused));
  }
}
