import { and, eq, sum } from "drizzle-orm";
import { entries, only, outsidePapers, outsideRuns } from "@/lib/db";
import type { Context } from "../context";

/** The ids of an entry's outside runs that came with a paper. */
export async function importedPapersOf({ db }: Context, entryId: string): Promise<Set<number>> {
  const found = await db
    .select({ id: outsideRuns.id })
    .from(outsidePapers)
    .innerJoin(outsideRuns, eq(outsideRuns.id, outsidePapers.outsideRunId))
    .where(eq(outsideRuns.entryId, entryId));
  return new Set(found.map(({ id }) => id));
}

/** The size of all the papers and reviews that a lab has imported to a benchmark. */
export async function importedPaperBytes({ db }: Context, labId: string, benchmarkId: string) {
  const { bytes } = only(
    await db
      .select({ bytes: sum(outsidePapers.bytes) })
      .from(outsidePapers)
      .innerJoin(outsideRuns, eq(outsideRuns.id, outsidePapers.outsideRunId))
      .innerJoin(entries, eq(entries.id, outsideRuns.entryId))
      .where(and(eq(entries.labId, labId), eq(entries.benchmarkId, benchmarkId))),
  );
  return Number(bytes);
}
