import type { Db } from "@/lib/db";
import type { ComputedBoard } from "../boards/compute";
import type { BoardSource } from "../boards/source";
import { Outages } from "../outages";
import type { KeptRubric } from "../rubrics/rubric";
import type { OpenedSnapshot } from "../snapshots/get";
import { Shelf } from "../workspaces/shelf";
import { Memo } from "./memo";
import { versionReader } from "./versions";

/** Each cache's bound, in characters of JSON. */
const MAX_CHARS = 64 * 1024 * 1024;

/** One that is over the bound is kept alone, as the largest boards are the dearest to make again. */
const bounded = <Value extends { chars: number }>() =>
  new Memo<Value>({ maxSize: MAX_CHARS, sizeOf: ({ chars }) => Math.min(chars, MAX_CHARS) });

/** They hold only what is public, but for `archives` and `rubrics`, which are asked only once access has been checked. */
export function createCaches(db: Db) {
  return {
    versions: versionReader(db),
    sources: bounded<BoardSource>(),
    boards: bounded<ComputedBoard>(),
    snapshots: bounded<OpenedSnapshot>(),
    outages: new Outages(),
    archives: new Shelf(),
    rubrics: bounded<KeptRubric>(),
  };
}

export type Caches = ReturnType<typeof createCaches>;
