import { eq, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { only, runs } from "@/lib/db";
import type { Context } from "../context";
import type { Books } from "./books";

/** Until an attempt settles, it may have spent all that it was granted. */
export const heldByAttempt = ({ allowances }: Books) => sql<number>`greatest(
  coalesce(${allowances.settledNanoUsd}, ${allowances.grantedNanoUsd}), ${allowances.meteredNanoUsd}
)`;

export const sumOf = (value: SQLWrapper) => sql`coalesce(sum(${value}), 0)`.mapWith(Number);

export async function heldBy({ db }: Context, books: Books, attempts: SQL | undefined): Promise<number> {
  return only(
    await db
      .select({ held: sumOf(heldByAttempt(books)) })
      .from(books.allowances)
      .where(attempts),
  ).held;
}

/** The runs that a run extends, the nearest first. */
export async function earlierRuns({ db }: Context, runId: string): Promise<string[]> {
  const earlier: string[] = [];
  for (;;) {
    const [run] = await db
      .select({ before: runs.extendsRunId })
      .from(runs)
      .where(eq(runs.id, earlier.at(-1) ?? runId));
    if (!run?.before) return earlier;
    earlier.push(run.before);
  }
}
