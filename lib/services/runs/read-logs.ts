import { and, asc, desc, eq, gt, inArray, lt, ne, sql, type SQL } from "drizzle-orm";
import type { LogPage, LogQuery } from "@/lib/contracts/api/runs";
import type { LogSource } from "@/lib/contracts/protocol";
import { isFinal } from "@/lib/contracts/status";
import { attempts, logChunks } from "@/lib/db";
import { isMaintainer, notFound, type Actor } from "../actor";
import type { Context } from "../context";
import { openRun } from "./access";

/** A page ends with the chunk that takes it past this. */
const LOG_PAGE_BYTES = 128 * 1024;

/** Gives the run, and which of its chunks the actor asks for and may read. */
export async function openLog(ctx: Context, actor: Actor, id: string, source: LogSource | undefined) {
  const opened = await openRun(ctx, actor, id);
  if (!opened.canManage) throw notFound("log");
  // Where the agent's code runs beside the answers, it could print them.
  const hidesGrader = opened.task.spec.isolation === "shared" && !isMaintainer(actor);
  const chunks = and(
    eq(logChunks.runId, id),
    hidesGrader ? ne(logChunks.source, "grader") : undefined,
    source && eq(logChunks.source, source),
  );
  return { opened, chunks };
}

/** A run is locked while a chunk is added, so its chunks appear in the order of their ids and none is passed over. */
export async function readChunks({ db }: Context, chunks: SQL | undefined, query: Omit<LogQuery, "source">) {
  const { after, before, last, limit } = query;
  const sizes = await db
    .select({ id: logChunks.id, bytes: sql<number>`octet_length(${logChunks.text})` })
    .from(logChunks)
    .where(and(chunks, gt(logChunks.id, after), before === undefined ? undefined : lt(logChunks.id, before)))
    .orderBy((last ? desc : asc)(logChunks.id))
    .limit(limit + 1);
  const ids: number[] = [];
  let total = 0;
  for (const { id, bytes } of sizes.slice(0, limit)) {
    ids.push(id);
    if ((total += bytes) >= LOG_PAGE_BYTES) break;
  }
  const rows = await db
    .select({ id: logChunks.id, attempt: attempts.number, source: logChunks.source, text: logChunks.text })
    .from(logChunks)
    .innerJoin(attempts, eq(attempts.id, logChunks.attemptId))
    .where(inArray(logChunks.id, ids))
    .orderBy(logChunks.id);
  return { rows, cut: sizes.length > ids.length };
}

export async function readLogs(ctx: Context, actor: Actor, id: string, query: LogQuery): Promise<LogPage> {
  // The status is read first: nothing is logged once a run is final, so `complete` can then be trusted.
  const { opened, chunks } = await openLog(ctx, actor, id, query.source);
  const { rows, cut } = await readChunks(ctx, chunks, query);
  const more = cut && !query.last;
  return {
    chunks: rows.map(({ attempt, source, text }) => ({ attempt, source, text })),
    next: rows.at(-1)?.id ?? query.after,
    earlier: cut && query.last ? rows[0]!.id : null,
    more,
    complete: isFinal(opened.run.status) && !more && query.before === undefined,
  };
}
