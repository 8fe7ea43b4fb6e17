import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import type { TaskSpec } from "@/lib/contracts/task";
import { editions, editionTasks, only, tasks, taskVersions } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import { sha256 } from "@/lib/formats/signature";
import { checkRules, problemsOfTask, type BoardRules } from "@/lib/scoring";
import { audit } from "../audit";
import type { Transaction } from "../context";
import type { Edition } from "./load";

export interface TaskVersion {
  slug: string;
  hash: string;
  runnable: boolean;
  spec: TaskSpec;
  instruction: string;
}

interface Pinning {
  id: string;
  slug: string;
  edition?: Edition;
}

type Specified = Pick<TaskVersion, "slug" | "spec">;

/** A task with no files. What describes it is all that tells one version from another. */
export function describedVersion({ slug, spec }: Specified): TaskVersion {
  return { slug, hash: sha256(JSON.stringify(spec)), runnable: false, spec, instruction: spec.summary ?? "" };
}

export function refuseUnscorable(slug: string, rules: BoardRules, specified: readonly Specified[]): void {
  const problems = [
    ...(specified.length === 0 ? ["It has no tasks."] : []),
    ...checkRules(rules),
    ...specified.flatMap(({ slug, spec }) => problemsOfTask({ slug, subtasks: spec.subtasks }, rules)),
  ];
  if (problems.length > 0)
    throw new Refusal("invalid", `The benchmark "${slug}" cannot be scored. ${problems.join(" ")}`);
}

export function pinsAlready(
  edition: Edition | undefined,
  rules: BoardRules,
  versions: readonly TaskVersion[],
) {
  const content = (pinned: readonly Pick<TaskVersion, "slug" | "hash">[]) =>
    pinned.map(({ slug, hash }) => [slug, hash]);
  return !!edition && isDeepStrictEqual([edition.rules, content(edition.tasks)], [rules, content(versions)]);
}

/** Pins these rules and versions, unless `current` already does. Returns the number of the edition that holds them. */
export async function pinEdition(
  ctx: Transaction,
  by: { userId: string } | null,
  benchmark: Pinning,
  rules: BoardRules,
  versions: readonly TaskVersion[],
): Promise<number> {
  const { id, edition: current } = benchmark;
  if (current && pinsAlready(current, rules, versions)) return current.number;
  return (await pinVersions(ctx, by, benchmark, rules, await storeVersions(ctx, id, versions))).number;
}

/** Makes the next edition, of versions that are stored. */
export async function pinVersions(
  ctx: Transaction,
  by: { userId: string } | null,
  { id: benchmarkId, slug, edition: current }: Pinning,
  rules: BoardRules,
  versionIds: readonly string[],
): Promise<Pick<Edition, "id" | "number">> {
  const number = (current?.number ?? 0) + 1;
  const { id: editionId } = only(
    await ctx.db
      .insert(editions)
      .values({ benchmarkId, number, ...rules, createdAt: ctx.clock.now() })
      .returning(),
  );
  await insertMany(
    ctx.db,
    editionTasks,
    versionIds.map((taskVersionId, position) => ({ editionId, taskVersionId, position })),
  );
  await audit(ctx, by, "benchmark.edition-pinned", benchmarkId, { benchmark: slug, number });
  return { id: editionId, number };
}

/** Every task that the benchmark has ever had, by slug. */
export async function taskIdsOf({ db }: Transaction, benchmarkId: string): Promise<Map<string, string>> {
  const found = await db.select().from(tasks).where(eq(tasks.benchmarkId, benchmarkId));
  return new Map(found.map(({ slug, id }) => [slug, id]));
}

export async function storeVersions(
  ctx: Transaction,
  benchmarkId: string,
  versions: readonly TaskVersion[],
): Promise<string[]> {
  await insertMany(
    ctx.db,
    tasks,
    versions.map(({ slug }) => ({ benchmarkId, slug })),
  );
  const taskIds = await taskIdsOf(ctx, benchmarkId);
  const createdAt = ctx.clock.now();
  const rows = versions.map(({ slug, hash, runnable, spec, instruction }) => ({
    ...{ hash, runnable, spec, instruction },
    taskId: taskIds.get(slug)!,
    createdAt,
  }));
  await insertMany(ctx.db, taskVersions, rows);
  const stored = await ctx.db
    .select({ id: taskVersions.id, taskId: taskVersions.taskId, hash: taskVersions.hash })
    .from(taskVersions)
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(eq(tasks.benchmarkId, benchmarkId));
  const ids = new Map(stored.map(({ id, taskId, hash }) => [taskId + hash, id]));
  return rows.map(({ taskId, hash }) => ids.get(taskId + hash)!);
}
