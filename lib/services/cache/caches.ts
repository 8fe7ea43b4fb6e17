import { getHeapStatistics } from "node:v8";
import type { Db } from "@/lib/db";
import type { Benchmark } from "../benchmarks/load";
import type { ComputedBoard } from "../boards/compute";
import type { BoardSource } from "../boards/source";
import type { KeptRubric } from "../rubrics/rubric";
import type { OpenedSnapshot } from "../snapshots/get";
import { Shelf } from "../workspaces/shelf";
import { Memo } from "./memo";
import { versionReader } from "./versions";

/** Each cache's bound, in characters of JSON. */
const MAX_CHARS = 64 * 1024 * 1024;

/** For what takes minutes to make again on a large board. It is about 500 million where Node has 4 GB. */
const BOARD_CHARS = Math.max(MAX_CHARS, Math.floor(getHeapStatistics().heap_size_limit / 8));

const MOST_BENCHMARKS = 256;

/** One that is over the bound is kept alone, as the largest boards are the dearest to make again. */
const bounded = <Value extends { chars: number }>(maxSize = MAX_CHARS) =>
  new Memo<Value>({ maxSize, sizeOf: ({ chars }) => Math.min(chars, maxSize) });

/** They hold only results that are public, but for `archives` and `rubrics`, which are asked only once access has been checked. */
export function createCaches(db: Db) {
  return {
    versions: versionReader(db),
    benchmarks: new Memo<Benchmark>({ maxSize: MOST_BENCHMARKS, sizeOf: () => 1 }),
    sources: bounded<BoardSource>(BOARD_CHARS),
    /** Each benchmark's usual view. The others are kept apart, so that no visitor can push it out. */
    boards: bounded<ComputedBoard>(BOARD_CHARS),
    views: bounded<ComputedBoard>(BOARD_CHARS),
    pastSources: bounded<BoardSource>(),
    snapshots: bounded<OpenedSnapshot>(),
    archives: new Shelf(),
    rubrics: bounded<KeptRubric>(),
  };
}

export type Caches = ReturnType<typeof createCaches>;
