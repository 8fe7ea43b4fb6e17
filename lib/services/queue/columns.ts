import { and, eq, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { TaskNeeds } from "@/lib/contracts/limits";
import { taskVersions, tracks } from "@/lib/db";

/** The track that `tracks` extends, for a left join. */
export const baseTracks = alias(tracks, "base_tracks");
export const isBaseTrack = and(
  eq(baseTracks.benchmarkId, tracks.benchmarkId),
  eq(baseTracks.slug, sql`${tracks.limits} ->> 'extends'`),
);

/** A task's spec without its long parts. */
export const taskNeeds = sql`${taskVersions.spec} - 'subtasks' - 'data' - 'blocked'`.mapWith(
  (spec): TaskNeeds => taskVersions.spec.mapFromDriverValue(spec) as TaskNeeds,
);
