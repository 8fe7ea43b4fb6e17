import { and, eq, exists, inArray, lte, ne, or, type SQL } from "drizzle-orm";
import { editions, entries, outsideRuns, submissions } from "@/lib/db";
import type { Edition } from "../benchmarks/load";
import type { Context } from "../context";

// Each of these holds of everything, unless the edition is read as it was.

export function submittedBy({ db }: Context, { number, replacedAt }: Edition): SQL | undefined {
  const upToThen = db.select({ id: editions.id }).from(editions).where(lte(editions.number, number));
  return replacedAt && inArray(submissions.editionId, upToThen);
}

export const importedBy = ({ replacedAt }: Edition) => replacedAt && lte(outsideRuns.createdAt, replacedAt);

export function enteredBy(ctx: Context, edition: Edition): SQL | undefined {
  if (!edition.replacedAt) return undefined;
  const ranked = and(
    eq(submissions.entryId, entries.id),
    eq(submissions.smoke, false),
    submittedBy(ctx, edition),
  );
  return or(
    and(ne(entries.provenance, "runner"), lte(entries.createdAt, edition.replacedAt)),
    exists(ctx.db.select({ id: submissions.id }).from(submissions).where(ranked)),
  );
}
