import { and, not, type SQL } from "drizzle-orm";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import type { Move } from "@/lib/contracts/api/corrections";
import type { Benchmark, Edition } from "../benchmarks/load";
import { computeBoardFrom } from "../boards/compute";
import { getBoard, settingsFor } from "../boards/get";
import { isEntered, isListed } from "../boards/listing";
import { loadSource } from "../boards/source";
import type { Context } from "../context";
import { toStop, type Affected } from "./fates";
import type { Proposal } from "./stored";

async function rowsOf(ctx: Context, benchmark: Benchmark, edition: Edition, which: SQL) {
  const { data } = await loadSource(ctx, benchmark.slug, which, { edition });
  if (data.entries.length === 0) return [];
  const { board } = await computeBoardFrom(ctx, data, settingsFor(benchmark, {}), { lane: "corrections" });
  return board.entries;
}

function pair(before: BoardEntry[], after: BoardEntry[], listed: boolean): Move[] {
  const earlier = new Map(before.map((row) => [row.id, row]));
  const place = ({ rank, score, unranked }: BoardEntry) => ({ rank: listed ? rank : null, score, unranked });
  return after.flatMap((row) => {
    const { id, entry, lab } = row;
    const was = earlier.get(id);
    return was ? { id, entry, lab, listed, before: place(was), after: place(row) } : [];
  });
}

/** The board as it is and as it would be, by the code that computes the public one. It is too slow for a transaction. */
export async function movesOf(ctx: Context, proposal: Proposal, affected: Affected[]): Promise<Move[]> {
  const { benchmark } = proposal;
  const target = { ...proposal.target, stopping: toStop(affected).map(({ run }) => run.id) };
  const unlisted = and(isEntered(ctx), not(isListed(ctx)))!;
  const { entries: shown } = await getBoard(ctx, benchmark.slug, {});
  return [
    ...pair(shown, await rowsOf(ctx, benchmark, target, isListed(ctx)), true),
    ...pair(
      await rowsOf(ctx, benchmark, benchmark.edition, unlisted),
      await rowsOf(ctx, benchmark, target, unlisted),
      false,
    ),
  ];
}
