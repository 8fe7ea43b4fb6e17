import type { SQL } from "drizzle-orm";
import type { DataEntry } from "@/lib/contracts/board-data";
import { isEmbedded } from "@/lib/db";
import { loadBenchmark, type Benchmark, type Edition } from "../benchmarks/load";
import { atOneMoment, type Context } from "../context";
import { pacer } from "../jobs/pace";
import { markersOf } from "../ledger/withdrawals";
import { charsOf, type DataPieces } from "./board-text";
import { dataHead, loadEntry } from "./data";
import { enteredBy } from "./past";
import { callRoll, standStill, type ListedEntry, type Roll } from "./roll";

/** How often a load lets writes overtake it before it takes a transaction to finish in. */
const OPEN_ROUNDS = 2;

/** On PostgreSQL, so few are read in the roll's own transaction, where no write can overtake them. */
const FEW = 8;

/** Several readers keep the database and this thread busy at once, and still leave connections for requests. */
const MOST_READERS = 3;
const ENTRIES_A_READER = 500;

interface Loaded {
  text: string;
  otherEntries: number;
}

/** What a board is computed from, as it stood at one moment. */
export interface BoardSource {
  benchmark: Benchmark;
  data: DataPieces;
  roll: Roll;
  /** Each entry's JSON by its stamp, so that the next load reads only those that have changed. */
  stamped: ReadonlyMap<string, Loaded>;
  chars: number;
}

/** A lab's new entry changes one number in each of its others, which is no reason to read their runs again. */
function recounted(loaded: Loaded, { otherEntries }: ListedEntry): Loaded {
  if (loaded.otherEntries === otherEntries) return loaded;
  const entry = JSON.parse(loaded.text) as DataEntry;
  return { text: JSON.stringify({ ...entry, ledger: { ...entry.ledger, otherEntries } }), otherEntries };
}

/**
 * Most entries are read outside any transaction, as one would hold the embedded database's only connection throughout.
 * If none has changed by the end, all are as they were when the roll was called. Otherwise it is called again.
 */
export async function loadSource(
  ctx: Context,
  slug: string,
  which: SQL,
  { stale, edition }: { stale?: BoardSource | undefined; edition?: Edition } = {},
): Promise<BoardSource> {
  const fresh = new Map<string, Loaded>();
  const known = ({ stamp }: ListedEntry) => stale?.stamped.get(stamp) ?? fresh.get(stamp);
  const pause = pacer();
  const read = async (ctx: Context, { edition }: Benchmark, unknown: ListedEntry[]) => {
    const waiting = unknown.values();
    const reader = async () => {
      for (const entry of waiting) {
        const data = await loadEntry(ctx, edition, entry, pause);
        if (data) fresh.set(entry.stamp, { text: JSON.stringify(data), otherEntries: entry.otherEntries });
      }
    };
    const length = Math.min(Math.ceil(unknown.length / ENTRIES_A_READER), MOST_READERS);
    await Promise.all(Array.from({ length }, reader));
  };

  for (let round = 0, earlier = stale?.roll; ; round++) {
    const { benchmark, roll, withdrawn, unread } = await atOneMoment(ctx, async (ctx) => {
      // Not from the cache, which may hold an edition of another moment than the roll.
      const benchmark = { ...(await loadBenchmark(ctx, slug)), ...(edition && { edition }) };
      const roll = await callRoll(ctx, benchmark, which, earlier);
      const unknown = roll.listed.filter((entry) => !known(entry));
      const readsNow = round >= OPEN_ROUNDS || (stale && unknown.length <= FEW && !isEmbedded(ctx.db));
      if (readsNow) await read(ctx, benchmark, unknown);
      const withdrawn = await markersOf(ctx, benchmark.id, enteredBy(ctx, benchmark.edition));
      return { benchmark, roll, withdrawn, unread: readsNow ? [] : unknown };
    });
    earlier = roll;
    await pause();
    await read(ctx, benchmark, unread);
    if (!(await standStill(ctx, roll, unread))) continue;

    const stamped = new Map(roll.listed.map((entry) => [entry.stamp, recounted(known(entry)!, entry)]));
    const data = {
      head: JSON.stringify({ ...dataHead(benchmark), withdrawn }),
      entries: Array.from(stamped.values(), ({ text }) => text),
      ids: roll.listed.map(({ id }) => id),
    };
    return { benchmark, data, roll, stamped, chars: charsOf(data) };
  }
}
