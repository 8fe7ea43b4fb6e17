import { and, desc, eq, sql } from "drizzle-orm";
import type { RubricGrader } from "@/lib/contracts/graders/rubric";
import { findings, leafOverrides } from "@/lib/db";
import { withGrades } from "@/lib/scoring/rubric";
import type { Context } from "../context";
import { rubricOf } from "./rubric";

export interface RubricRun {
  runId: string;
  /** The task's version. */
  hash: string;
  grader: RubricGrader;
}

/** Without their texts, which are most of their size. */
function verdictsOf({ db }: Context, runId: string) {
  const { id, key, kind, finding } = findings;
  return db
    .selectDistinctOn([key], {
      id,
      path: key,
      grade: sql<0 | 1 | null>`(${finding} ->> 'grade')::int`,
      prompt: sql<string | null>`${finding} -> 'judge' ->> 'prompt'`,
    })
    .from(findings)
    .where(and(eq(findings.runId, runId), eq(kind, "leaf")))
    .orderBy(key, desc(id));
}

/** The overrides that stand, by path, and the id of the newest that was ever made. */
export async function overridesOf({ db }: Context, runId: string) {
  const rows = await db
    .select()
    .from(leafOverrides)
    .where(eq(leafOverrides.runId, runId))
    .orderBy(leafOverrides.id);
  const standing = new Map<string, { grade: 0 | 1; reason: string }>();
  for (const { path, grade, reason } of rows) {
    if (grade === null) standing.delete(path);
    else standing.set(path, { grade, reason });
  }
  return { standing, newest: rows.at(-1)?.id ?? 0 };
}

/** A run's rubric as it stands: each leaf has a maintainer's grade, or else the judge's. */
export async function gradedTreeOf(ctx: Context, { runId, hash, grader }: RubricRun) {
  const rubric = await rubricOf(ctx, hash, grader);
  const verdicts = (await verdictsOf(ctx, runId)).sort((a, b) => b.id - a.id);
  const { standing: overrides, newest } = await overridesOf(ctx, runId);
  const judged = new Map(verdicts.map(({ path, grade }) => [path, grade]));
  return {
    tree: withGrades(rubric, (path) => overrides.get(path)?.grade ?? judged.get(path)),
    overrides,
    begun: verdicts.length > 0,
    /** Null if no model has graded a leaf. */
    prompt: verdicts.find(({ grade, prompt }) => grade !== null && prompt)?.prompt ?? null,
    revision: `${verdicts[0]?.id ?? 0}.${newest}`,
  };
}
