import { isDeepStrictEqual } from "node:util";
import { and, eq, notExists } from "drizzle-orm";
import type { BenchmarkManifest } from "@/lib/contracts/benchmark";
import { Refusal } from "@/lib/contracts/errors";
import { entries, submissions, tracks } from "@/lib/db";
import type { Benchmark, Track } from "../benchmarks/load";
import type { Context, Transaction } from "../context";

type Written = Omit<Track, "id" | "benchmarkId">;

export interface TrackChanges {
  written: Written[];
  removed: Track[];
}

const written = ({ slug, name, position, limits, budget }: Written) => ({
  slug,
  name,
  position,
  limits,
  budget,
});

/** The manifest's tracks come first. A track that entries are on is never removed, nor one of the catalog's. */
export async function planTracks(
  { db }: Context,
  current: Benchmark | undefined,
  pushed: BenchmarkManifest["tracks"],
): Promise<TrackChanges> {
  const stored = new Map(current?.tracks.map((track) => [track.slug, track]));
  const used = current
    ? await db
        .selectDistinct({ trackId: entries.trackId, trial: submissions.trial })
        .from(entries)
        .leftJoin(submissions, eq(submissions.entryId, entries.id))
        .where(eq(entries.benchmarkId, current.id))
    : [];
  const hasRunHere = ({ id }: Track) => used.some((use) => use.trackId === id && use.trial === false);

  const listed = pushed.map((track) => {
    const before = stored.get(track.slug);
    if (!before) return track;
    if (!track.limits && (before.limits || current?.catalog)) return before;
    if (hasRunHere(before) && !isDeepStrictEqual(before.limits, track.limits)) {
      throw new Refusal(
        "conflict",
        `Agents have run on the track "${track.slug}", so its limits cannot change. Give the new limits a track with another slug.`,
      );
    }
    // What was published on it keeps the budget that it had.
    return { ...track, budget: track.budget ?? before.budget };
  });
  const others = [...stored.values()].filter(({ slug }) => !pushed.some((track) => track.slug === slug));
  const kept = others.filter(({ id }) => current?.catalog || used.some(({ trackId }) => trackId === id));
  return {
    written: [...listed, ...kept]
      .map((track, position) => written({ ...track, position }))
      .filter(
        (track) => !stored.has(track.slug) || !isDeepStrictEqual(track, written(stored.get(track.slug)!)),
      ),
    removed: others.filter((track) => !kept.includes(track)),
  };
}

export async function writeTracks({ db }: Transaction, benchmarkId: string, changes: TrackChanges) {
  for (const track of changes.written) {
    await db
      .insert(tracks)
      .values({ ...track, benchmarkId })
      .onConflictDoUpdate({ target: [tracks.benchmarkId, tracks.slug], set: track });
  }
  for (const { id } of changes.removed) {
    const unused = notExists(db.select().from(entries).where(eq(entries.trackId, id)));
    await db.delete(tracks).where(and(eq(tracks.id, id), unused));
  }
}
