import { and, desc, eq, inArray, type SQL } from "drizzle-orm";
import { judge } from "@/lib/checks/judge";
import { type Observation, type Observations, OUTPUT_CHARS } from "@/lib/checks/outcome";
import type { CheckItem } from "@/lib/contracts/api/checks";
import { attempts, benchmarks, checkRuns, logChunks, runs, taskChecks, tasks, taskVersions } from "@/lib/db";
import type { Context } from "../context";
import { runsWithResults } from "../runs/results";

/** The search's report is the last thing that it prints, and comes in a chunk or two. */
const LAST_CHUNKS = 8;

export const selectChecks = ({ db }: Context, where: SQL | undefined) =>
  db
    .select({
      row: taskChecks,
      spec: taskVersions.spec,
      version: taskVersions.hash,
      task: tasks.slug,
      benchmark: benchmarks.slug,
    })
    .from(taskChecks)
    .innerJoin(taskVersions, eq(taskVersions.id, taskChecks.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .innerJoin(benchmarks, eq(benchmarks.id, tasks.benchmarkId))
    .where(where)
    .orderBy(desc(taskChecks.position));

export type StoredCheck = Awaited<ReturnType<typeof selectChecks>>[number];

async function outputOf({ db }: Context, attemptId: string): Promise<string> {
  const chunks = await db
    .select({ text: logChunks.text })
    .from(logChunks)
    .where(and(eq(logChunks.attemptId, attemptId), eq(logChunks.source, "agent")))
    .orderBy(desc(logChunks.sequence))
    .limit(LAST_CHUNKS);
  return chunks.reduce((later, { text }) => text + later, "").slice(-OUTPUT_CHARS);
}

/** Judges a check by its runs as they now stand. */
export async function observe(ctx: Context, { row, spec }: StoredCheck) {
  const made = await ctx.db.select().from(checkRuns).where(eq(checkRuns.checkId, row.id));
  const runIds = made.map(({ runId }) => runId);
  const stored = await runsWithResults(ctx, inArray(runs.id, runIds));
  const tries = await ctx.db
    .select({ id: attempts.id, runId: attempts.runId, agentEnd: attempts.agentEnd })
    .from(attempts)
    .where(and(inArray(attempts.runId, runIds), eq(attempts.gradeOnly, false)))
    .orderBy(desc(attempts.number));

  const observed: [string, Observation][] = [];
  for (const { probe, runId } of made) {
    const { status, detail, results } = stored.find(({ id }) => id === runId)!;
    const last = tries.find((attempt) => attempt.runId === runId && attempt.agentEnd);
    const output = last && probe === "empty" ? await outputOf(ctx, last.id) : "";
    observed.push([probe, { status, detail, results, agentEnd: last?.agentEnd ?? null, output }]);
  }
  const seen = Object.fromEntries(observed) as Observations;
  const runOf = Object.fromEntries(made.map(({ probe, runId }) => [probe, runId]));
  const { state, items: judged } = judge(spec, seen);
  const items = judged.map(({ probes, ...item }): CheckItem => ({
    ...item,
    runs: probes.map((probe) => ({ id: runOf[probe]!, probe, status: seen[probe]!.status })),
  }));
  return { seen, runOf, state, items };
}
