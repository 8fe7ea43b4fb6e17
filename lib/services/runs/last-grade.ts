import { desc, eq } from "drizzle-orm";
import { grades } from "@/lib/db";
import type { Context } from "../context";

/** The newest grade that was given under this run's own id, whatever has become of the run. */
export async function lastGradeOf({ db }: Context, runId: string) {
  return (await db.select().from(grades).where(eq(grades.runId, runId)).orderBy(desc(grades.id)).limit(1))[0];
}
