import type { CitedChunk } from "@/lib/contracts/api/integrity";
import { notFound, type Actor } from "../actor";
import type { Context } from "../context";
import { openLog, readChunks } from "../runs/read-logs";

const AROUND = 10;

/** A chunk of a run's log, with what the same source wrote just before and after it. */
export async function readAround(ctx: Context, actor: Actor, id: string, { source, chunk }: CitedChunk) {
  const { chunks } = await openLog(ctx, actor, id, source);
  const from = await readChunks(ctx, chunks, { after: chunk - 1, last: false, limit: AROUND + 1 });
  const [cited, ...later] = from.rows;
  if (cited?.id !== chunk) throw notFound("part of the log");
  const earlier = await readChunks(ctx, chunks, { after: 0, before: chunk, last: true, limit: AROUND });
  const joined = (rows: typeof later) => rows.map(({ text }) => text).join("");
  return { before: joined(earlier.rows), cited: cited.text, after: joined(later) };
}
