import { and, eq, inArray } from "drizzle-orm";
import { counted } from "@/lib/contracts/amounts";
import type { AuditMark } from "@/lib/contracts/api/integrity";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { flags, runAudits } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import { requireMaintainer, type Actor, type UserActor } from "../actor";
import { audit } from "../audit";
import { transact, type Context, type Transaction } from "../context";
import { openRun } from "../runs/access";
import { lockRun } from "../runs/settle";
import {
  lockEntryRuns,
  openEntryRunHere,
  resultsOnBoard,
  revisionOf,
  withGradeIds,
  type GradedRun,
} from "./entry-runs";
import { isOpenFlag } from "./flags";
import { isAudited, standingAudits } from "./marks";
import { placeOf } from "./subject";

export function countOpenFlags({ db }: Context, found: GradedRun[]): Promise<number> {
  const ids = found.map(({ id }) => id);
  return db.$count(flags, and(inArray(flags.runId, ids), isOpenFlag));
}

export async function auditRun(ctx: Context, actor: Actor, id: string, mark: AuditMark) {
  const by = requireMaintainer(actor);
  return transact(ctx, async (ctx) => {
    await lockRun(ctx, id);
    const opened = await openRun(ctx, actor, id);
    const { status } = opened.run;
    if (status !== "graded")
      throw new Refusal("conflict", `Only a graded run has a result to audit. This one is ${status}.`);
    await recordMarks(ctx, by, opened.entry.id, await withGradeIds(ctx, [opened.run]), mark);
    await audit(ctx, by, mark.audited ? "run.audited" : "run.unaudited", id, {
      ...placeOf(opened),
      note: mark.note,
    });
    return DONE;
  });
}

/** An entry has no mark of its own. It is audited while all its results are, so a new run or grade ends that. */
export async function auditEntry(ctx: Context, actor: Actor, id: string, mark: AuditMark) {
  const by = requireMaintainer(actor);
  const { benchmark } = await openEntryRunHere(ctx, actor, id);
  return transact(ctx, async (ctx) => {
    await lockEntryRuns(ctx, id);
    const found = await resultsOnBoard(ctx, benchmark.slug, id);
    if (found.length === 0) throw new Refusal("conflict", "The entry has no result on the board to audit.");
    const marked = await recordMarks(ctx, by, id, found, mark);
    await audit(ctx, by, mark.audited ? "entry.audited" : "entry.unaudited", id, {
      ...{ benchmark: benchmark.slug, entry: id },
      ...{ runs: marked, note: mark.note },
    });
    return DONE;
  });
}

async function recordMarks(
  ctx: Transaction,
  { userId }: UserActor,
  entryId: string,
  found: GradedRun[],
  { audited, note, revision }: AuditMark,
): Promise<number> {
  if (audited && revision !== undefined && revision !== revisionOf(found))
    throw new Refusal(
      "conflict",
      "A run or a grade has changed since you read it. Load it again, and look at what is new.",
    );
  const open = audited ? await countOpenFlags(ctx, found) : 0;
  if (open > 0)
    throw new Refusal(
      "conflict",
      `It has ${counted(open, "open flag")}. Dismiss or confirm each before you mark it as audited.`,
    );
  const standing = await standingAudits(ctx, eq(runAudits.entryId, entryId));
  const changed = found.filter((run) => isAudited(standing, run) !== audited);
  if (changed.length === 0)
    throw new Refusal(
      "conflict",
      audited ? "It is already marked as audited." : "It has no audit to withdraw.",
    );
  const act = { entryId, userId, note, createdAt: ctx.clock.now() };
  const rows = changed.map(({ id, gradeId }) => ({ ...act, runId: id, gradeId: audited ? gradeId : null }));
  await insertMany(ctx.db, runAudits, rows);
  return rows.length;
}
