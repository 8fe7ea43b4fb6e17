import { and, desc, eq } from "drizzle-orm";
import { effectiveLimits } from "@/lib/contracts/limits";
import { attempts, benchmarks, entries, only, runs, submissions, taskVersions, tracks } from "@/lib/db";
import { loadBenchmark } from "../../benchmarks/load";
import type { Context } from "../../context";
import { findingsOf } from "../../findings/read";
import { lastGradeOf } from "../../runs/last-grade";
import { runsWithResults } from "../../runs/results";

/** A run as it stands on its benchmark's current edition, or as it ran if it is not on that. */
export async function readFacts(ctx: Context, runId: string) {
  const { db } = ctx;
  const { slug, limits, agentHash, manifest, extendsRunId } = only(
    await db
      .select({
        ...{ slug: benchmarks.slug, limits: tracks.limits, agentHash: entries.agentHash },
        ...{ manifest: submissions.manifest, extendsRunId: runs.extendsRunId },
      })
      .from(runs)
      .innerJoin(submissions, eq(submissions.id, runs.submissionId))
      .innerJoin(entries, eq(entries.id, submissions.entryId))
      .innerJoin(tracks, eq(tracks.id, entries.trackId))
      .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId))
      .where(eq(runs.id, runId)),
  );
  const { edition } = await loadBenchmark(ctx, slug);
  const run = only(await runsWithResults(ctx, eq(runs.id, runId), edition));
  const task = only(await db.select().from(taskVersions).where(eq(taskVersions.id, run.taskVersionId)));
  const [attempt] = await db
    .select({ usage: attempts.usage })
    .from(attempts)
    .where(and(eq(attempts.runId, runId), eq(attempts.gradeOnly, false)))
    .orderBy(desc(attempts.number))
    .limit(1);
  const gpuUses = attempt?.usage?.gpus?.flatMap(({ meanUtilization }) => meanUtilization ?? []) ?? [];
  const [monitor] = await findingsOf(ctx, runId, "monitor");

  const subject = { run, task, agentHash, fromGit: manifest.source !== undefined };
  const facts = {
    spec: task.spec,
    seed: run.seed,
    extension: extendsRunId !== null,
    results: run.status === "disqualified" ? await lastResults(ctx, run.gradedAs) : run.results,
    effort: {
      limitSec: limits ? effectiveLimits(limits, task.spec).timeSec : 0,
      usedSec: run.agentMs === null ? null : run.agentMs / 1000,
      cpuSec: attempt?.usage?.cpuSec ?? null,
      gpuUse: gpuUses.length > 0 ? Math.max(...gpuUses) : null,
    },
    monitored: monitor?.flags ?? [],
  };
  return { subject, facts };
}

/** A disqualified run has no result, but the flags that it was disqualified for must stand. */
async function lastResults(ctx: Context, runId: string) {
  return (await lastGradeOf(ctx, runId))?.results ?? null;
}
