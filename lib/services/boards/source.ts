import type { SQL } from "drizzle-orm";
import { loadBenchmark, type Benchmark, type Edition } from "../benchmarks/load";
import { isTransaction, type Context } from "../context";
import { pacer } from "../jobs/pace";
import { markersOf } from "../ledger/withdrawals";
import { charsOf, type Pieces } from "./board-text";
import { dataHead, loadEntry } from "./data";
import { listEntries, type ListedEntry } from "./listing";
import { enteredBy } from "./past";

/** How often a load lets writes overtake it before it takes a transaction to finish in. */
const OPEN_ROUNDS = 3;

/** What a board is computed from, as it stood at one moment. */
export interface BoardSource {
  benchmark: Benchmark;
  data: Pieces;
  /** Each entry's JSON by its stamp, so that the next load reads only those that have changed. */
  stamped: ReadonlyMap<string, string>;
  chars: number;
}

const atOneMoment = <Result>(ctx: Context, read: (ctx: Context) => Promise<Result>) =>
  isTransaction(ctx)
    ? read(ctx)
    : ctx.db.transaction((db) => read({ ...ctx, db }), {
        isolationLevel: "repeatable read",
        accessMode: "read only",
      });

/**
 * Entries are read outside any transaction, as one would hold the embedded database's only connection throughout.
 * The list is then read again. An entry with the same stamp both times was read whole, and any other is read anew.
 */
export async function loadSource(
  ctx: Context,
  slug: string,
  which: SQL,
  { stale, edition }: { stale?: BoardSource | undefined; edition?: Edition } = {},
): Promise<BoardSource> {
  const known = new Map(stale?.stamped);
  const pause = pacer();
  const read = async (ctx: Context, { edition }: Benchmark, listed: ListedEntry[]) => {
    for (const entry of listed.filter(({ stamp }) => !known.has(stamp))) {
      const data = await loadEntry(ctx, edition, entry, pause);
      if (data) known.set(entry.stamp, JSON.stringify(data));
    }
  };

  for (let round = 0; ; round++) {
    const { benchmark, listed, withdrawn } = await atOneMoment(ctx, async (ctx) => {
      const benchmark = { ...(await loadBenchmark(ctx, slug)), ...(edition && { edition }) };
      const listed = await listEntries(ctx, benchmark, which);
      if (round >= OPEN_ROUNDS) await read(ctx, benchmark, listed);
      return {
        benchmark,
        listed,
        withdrawn: await markersOf(ctx, benchmark.id, enteredBy(ctx, benchmark.edition)),
      };
    });
    await pause();
    if (listed.every(({ stamp }) => known.has(stamp))) {
      const stamped = new Map(listed.map(({ stamp }) => [stamp, known.get(stamp)!]));
      const head = JSON.stringify({ ...dataHead(benchmark), withdrawn });
      const data = { head, entries: [...stamped.values()] };
      return { benchmark, data, stamped, chars: charsOf(data) };
    }
    await read(ctx, benchmark, listed);
  }
}
