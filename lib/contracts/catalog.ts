import type { RawResults, Stat } from "@/lib/scoring";
import type { Limits } from "./protocol";
import type { About, Budget, Outside } from "./published";
import type { OutsideStatus } from "./results";
import type { VISIBILITIES } from "./status";

export interface CatalogTrack {
  name: string;
  position: number;
  limits: Limits | null;
  budget: Budget | null;
}

export interface CatalogRun {
  task: string;
  key: string;
  status: OutsideStatus;
  results: RawResults;
  measures: Record<string, number> | null;
  costUsd: number | null;
  hours: number | null;
}

export interface CatalogEntry {
  name: string;
  description: string | null;
  model: string;
  track: string | null;
  visibility: (typeof VISIBILITIES)[number];
  outside: Outside;
  /** By `runKey`. */
  runs: Record<string, CatalogRun>;
}

/** All of a catalog benchmark that a maintainer can change in place. It is stored, so it is a stored format. */
export interface CatalogContent {
  settings: { name: string; summary: string; defaultStat: Stat; runsPerTask: number; about: About | null };
  /** Both by slug. */
  tracks: Record<string, CatalogTrack>;
  entries: Record<string, CatalogEntry>;
}

export const runKey = ({ task, key }: Pick<CatalogRun, "task" | "key">) => `${task}/${key}`;
