import { and, desc, eq } from "drizzle-orm";
import { isRefusal } from "@/lib/contracts/errors";
import type { Coverage, ScanSource } from "@/lib/contracts/flags";
import { effectiveLimits } from "@/lib/contracts/limits";
import {
  attempts,
  benchmarks,
  entries,
  grades,
  only,
  runs,
  submissions,
  taskVersions,
  tracks,
} from "@/lib/db";
import { loadBenchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { findingsOf } from "../findings/read";
import { runsWithResults } from "../runs/results";
import type { Dossier } from "./rules/dossier";
import { readAgent } from "./sources/agent";
import { readLogs } from "./sources/logs";
import type { Reading, Subject } from "./sources/source";
import { readTrajectory } from "./sources/trajectory";
import { readWorkspace } from "./sources/workspace";

const READERS = [
  ["workspace", readWorkspace],
  ["trajectory", readTrajectory],
  ["logs", readLogs],
  ["agent", readAgent],
] as const;

/** Reads what the portal stores of a run, as it stands on its benchmark's current edition. */
export async function gather(ctx: Context, runId: string, signal?: AbortSignal) {
  const { subject, facts } = await describe(ctx, runId);
  const coverage: Coverage[] = [];
  let dossier: Dossier = {
    ...facts,
    instruction: "",
    guarded: [],
    tampered: [],
    wholeTrajectory: false,
    passages: [],
  };
  for (const [source, read] of READERS) {
    signal?.throwIfAborted();
    const reading = await read(ctx, subject).catch((error: unknown) => failure(error));
    const { examined, note, passages, ...more } = reading;
    coverage.push({ source, examined, note });
    dossier = { ...dossier, ...more, passages: [...dossier.passages, ...passages] };
  }
  const known = (source: ScanSource, value: unknown) =>
    coverage.push({ source, examined: value === null ? "absent" : "whole", note: null });
  known("usage", facts.effort.usedSec);
  known("grade", facts.results);
  return { dossier, coverage };

  /** One source that cannot be read must not keep the detectors from the others. */
  function failure(error: unknown): Reading {
    signal?.throwIfAborted();
    if (!isRefusal(error))
      ctx.log.warn({ err: error, runId }, "The detectors could not read a part of a run");
    const note = isRefusal(error) ? error.message : "The portal's log says why.";
    return { examined: "failed", note, passages: [] };
  }
}

async function describe(ctx: Context, runId: string) {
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

  const subject: Subject = { run, task, agentHash, fromGit: manifest.source !== undefined };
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
async function lastResults({ db }: Context, runId: string) {
  const [grade] = await db
    .select()
    .from(grades)
    .where(eq(grades.runId, runId))
    .orderBy(desc(grades.id))
    .limit(1);
  return grade?.results ?? null;
}
