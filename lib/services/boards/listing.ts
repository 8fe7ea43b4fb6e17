import { and, eq, exists, isNull, ne, not, or, type SQL } from "drizzle-orm";
import { entries, runs, submissions, withdrawals } from "@/lib/db";
import type { Context } from "../context";

/** An entry that has only smoke runs, or only runs cancelled in the queue, has not yet taken part. */
export function hasTakenPart({ db }: Context): SQL {
  return exists(
    db
      .select({ id: runs.id })
      .from(submissions)
      .innerJoin(runs, eq(runs.submissionId, submissions.id))
      .where(
        and(eq(submissions.entryId, entries.id), eq(submissions.smoke, false), ne(runs.status, "cancelled")),
      ),
  );
}

/** What a lab's count of entries counts, whoever may see it. */
export const isEntered = (ctx: Context) => or(ne(entries.provenance, "runner"), hasTakenPart(ctx))!;

/** Anyone may read it. A withdrawal does not take that back. */
export const isPublic = (ctx: Context) => and(eq(entries.visibility, "public"), isEntered(ctx))!;

export const isWithdrawn = ({ db }: Context): SQL =>
  exists(
    db
      .select({ id: withdrawals.id })
      .from(withdrawals)
      .where(and(eq(withdrawals.entryId, entries.id), isNull(withdrawals.returnedAt))),
  );

/** It has a row on the board. */
export const isListed = (ctx: Context) => and(isPublic(ctx), not(isWithdrawn(ctx)))!;
