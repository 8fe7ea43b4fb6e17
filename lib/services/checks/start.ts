import { mkdtemp, rm } from "node:fs/promises";
import path from "node:path";
import { and, eq } from "drizzle-orm";
import { CHECK_SEED } from "@/lib/checks/judge";
import { freezeProbes, type Probe } from "@/lib/checks/probes";
import type { TaskCheck } from "@/lib/contracts/api/checks";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { checkRuns, only, taskChecks, tasks, taskVersions } from "@/lib/db";
import { unpackBundle } from "@/lib/formats/bundle";
import { problemsOfTask } from "@/lib/scoring";
import { type Actor, requireMaintainer, type UserActor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { audit } from "../audit";
import { type Benchmark, loadBenchmark } from "../benchmarks/load";
import { lockBenchmark } from "../benchmarks/lock";
import type { TaskVersion } from "../benchmarks/pin";
import { openBundle, storeBundle } from "../bundles";
import { type Context, transact, type Transaction } from "../context";
import { requireJudges } from "../judging/check";
import { queueTrials, trialEdition } from "../trials/queue";
import { checkOf, getCheck } from "./get";

/** The version's bundle must be stored already. If it is being checked, this gives that check. */
export async function startCheck(
  ctx: Context,
  actor: Actor,
  { benchmark: slug, version }: { benchmark: string; version: TaskVersion },
): Promise<TaskCheck> {
  const user = requireMaintainer(actor);
  const benchmark = await loadBenchmark(ctx, slug);
  const newest = await checkOf(ctx, benchmark.id, version.slug, version.hash);
  if (newest?.state === "running") return newest;
  const trackId = trackFor(benchmark, version);
  await requireJudges(ctx, benchmark.judgeLabId, [version.spec], "push");

  const scratchDir = await mkdtemp(path.join(ctx.blobs.scratchDir, "check-"));
  try {
    const taskDir = path.join(scratchDir, "task");
    const { stream } = await openBundle(ctx, version.hash);
    await unpackBundle(stream, taskDir, { kind: "task", hash: version.hash, limits: TASK_LIMITS });
    const probes = await freezeProbes(version.spec, { taskDir, scratchDir, agentsDir: ctx.policy.agentsDir });
    const id = await transact(ctx, (ctx) => record(ctx, user, { benchmark, version, trackId, probes }));
    await dispatch(ctx);
    return await getCheck(ctx, actor, id);
  } finally {
    await rm(scratchDir, { recursive: true, force: true });
  }
}

/** Checks a version that the portal has: by default, the one that the board pins. */
export async function startStoredCheck(
  ctx: Context,
  actor: Actor,
  { slug, task, version: wanted }: { slug: string; task: string; version?: string },
): Promise<TaskCheck> {
  requireMaintainer(actor);
  const { id, name, edition } = await loadBenchmark(ctx, slug);
  const hash = wanted ?? edition.tasks.find((pinned) => pinned.slug === task)?.hash;
  const [found] = await ctx.db
    .select({ version: taskVersions })
    .from(taskVersions)
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(and(eq(tasks.benchmarkId, id), eq(tasks.slug, task), eq(taskVersions.hash, hash ?? "")));
  if (!found)
    throw new Refusal("not-found", `${name} has no ${wanted ? "such version of a " : ""}task "${task}".`);
  return startCheck(ctx, actor, { benchmark: slug, version: { ...found.version, slug: task } });
}

/** The first that a run can start on, with the GPUs that the task needs. Refuses a version that cannot be run. */
function trackFor({ name, tracks, edition }: Benchmark, { slug, runnable, spec }: TaskVersion): string {
  const refuse = (why: string) => new Refusal("invalid", `The task "${slug}" cannot be checked. ${why}`);
  if (!runnable) throw refuse("It is only described, and has no files to run.");
  const problems = problemsOfTask({ slug, subtasks: spec.subtasks }, edition.rules);
  if (problems.length > 0) throw refuse(problems.join(" "));
  const track = tracks.find(({ limits }) => limits && !limits.extends && limits.gpus >= spec.gpus);
  if (!track) throw refuse(`${name} has no track to run it on${spec.gpus > 0 ? " with enough GPUs" : ""}.`);
  return track.id;
}

interface Plan {
  benchmark: Benchmark;
  version: TaskVersion;
  trackId: string;
  probes: Probe[];
}

async function record(
  ctx: Transaction,
  user: UserActor,
  { benchmark, version, trackId, probes }: Plan,
): Promise<string> {
  const { db } = ctx;
  const { id: benchmarkId } = benchmark;
  // Of two that start at once, the second finds the first.
  await lockBenchmark(ctx, benchmark.slug);
  const newest = await checkOf(ctx, benchmarkId, version.slug, version.hash);
  if (newest?.state === "running") return newest.id;

  const edition = await trialEdition(ctx, benchmarkId, benchmark.edition.rules, [version]);
  const { versionId: taskVersionId } = only(edition.tasks);
  const row = { taskVersionId, editionId: edition.id, state: "running" as const, startedAt: ctx.clock.now() };
  const { id: checkId } = only(await db.insert(taskChecks).values(row).returning());
  for (const { name, manifest, bundle } of probes) {
    await storeBundle(ctx, bundle);
    const agent = { benchmarkId, trackId, manifest, agentHash: bundle.hash, sandboxed: true };
    const runId = only(await queueTrials(ctx, edition, agent, [{ taskVersionId, seed: CHECK_SEED }]));
    await db.insert(checkRuns).values({ checkId, probe: name, runId });
  }
  await audit(ctx, user, "check.started", checkId, {
    of: benchmark.slug,
    task: version.slug,
    version: version.hash,
  });
  return checkId;
}
