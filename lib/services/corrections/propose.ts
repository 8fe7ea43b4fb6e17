import { isDeepStrictEqual } from "node:util";
import { and, eq } from "drizzle-orm";
import type { CorrectionRequest, CorrectionView, Remedy } from "@/lib/contracts/api/corrections";
import { Refusal } from "@/lib/contracts/errors";
import { corrections, only } from "@/lib/db";
import { quote, quoteAll } from "@/lib/formats/wording";
import type { BoardRules } from "@/lib/scoring";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { loadBenchmark, type Benchmark } from "../benchmarks/load";
import { lockBenchmark } from "../benchmarks/lock";
import { refuseUnscorable, type TaskVersion } from "../benchmarks/pin";
import { transact, type Context } from "../context";
import { heldVersions, holdUploads, keyOf, takeUpUploads } from "../pushes/uploads";
import { releaseBlobs } from "../storage/shared-blobs";
import { trialEdition } from "../trials/queue";
import { classifyChanges, outline, rulesChange, withRaised } from "./changes";
import type { Version } from "./content";
import { getCorrection } from "./get";
import { newPayer } from "./payer";
import { startIfFree } from "./start";
import { holdProposal, replaceTasks } from "./stored";

export interface Proposed {
  /** Added or replaced. Their bundles are stored or uploaded. */
  versions?: readonly TaskVersion[];
  retire?: readonly string[];
  rules?: BoardRules | undefined;
  raise?: Record<string, Remedy> | undefined;
  lab?: string | undefined;
}

function tasksAfter({ name, edition }: Benchmark, { versions = [], retire = [] }: Proposed): Version[] {
  const seen = new Set<string>();
  const twice = [...versions.map(({ slug }) => slug), ...retire].find(
    (slug) => seen.size === seen.add(slug).size,
  );
  if (twice) throw new Refusal("invalid", `The task ${quote(twice)} is listed twice.`);
  const unknown = retire.filter((slug) => !edition.tasks.some((task) => task.slug === slug));
  if (unknown.length > 0) throw new Refusal("invalid", `${name} has no task ${quoteAll(unknown)} to retire.`);
  return replaceTasks<Version>(edition.tasks, versions, retire);
}

/** Nothing that the public sees changes until it is applied. */
export async function proposeCorrection(
  ctx: Context,
  actor: Actor,
  slug: string,
  proposed: Proposed,
): Promise<CorrectionView> {
  const user = requireMaintainer(actor);
  const benchmark = await loadBenchmark(ctx, slug);
  const { edition } = benchmark;
  const { versions = [], rules: after = edition.rules, raise = {}, lab } = proposed;
  const tasks = tasksAfter(benchmark, proposed);
  refuseUnscorable(slug, after, tasks);
  const changes = withRaised(await classifyChanges(ctx, edition.tasks, tasks), raise, tasks);
  const rules = rulesChange(edition, after);
  if (changes.length === 0 && !rules)
    throw new Refusal(
      "conflict",
      `${benchmark.name} already pins just this, so there is nothing to correct.`,
    );
  const fresh = versions.filter((version) => changes.some(({ task }) => task === version.slug));
  const judgeLabId = await newPayer(ctx, user, benchmark, { changes, versions: fresh, named: lab });

  const { id, spare } = await transact(ctx, async (ctx) => {
    const { db } = ctx;
    await lockBenchmark(ctx, slug);
    await holdUploads(ctx, fresh);
    const spare = await takeUpUploads(ctx, fresh);
    const open = and(eq(corrections.benchmarkId, benchmark.id), eq(corrections.state, "open"));
    const same = (await db.select().from(corrections).where(open)).find((other) =>
      isDeepStrictEqual([other.changes, other.rules, other.judgeLabId], [changes, rules, judgeLabId]),
    );
    if (same) return { id: same.id, spare };

    const { id: trialEditionId } = await trialEdition(ctx, benchmark.id, after, fresh);
    const { id } = only(
      await db
        .insert(corrections)
        .values({
          ...{ benchmarkId: benchmark.id, state: "open", source: "correction", changes, rules },
          ...{ trialEditionId, judgeLabId, userId: user.userId, createdAt: ctx.clock.now() },
        })
        .returning(),
    );
    await startIfFree(ctx, await holdProposal(ctx, id));
    await audit(ctx, user, "correction.proposed", id, { benchmark: slug, changes: outline(changes) });
    return { id, spare };
  });
  await releaseBlobs(ctx, spare);
  return getCorrection(ctx, actor, id);
}

/** The same for versions that are named by their hashes. */
export async function proposeUploaded(
  ctx: Context,
  actor: Actor,
  slug: string,
  { tasks, ...rest }: CorrectionRequest,
): Promise<CorrectionView> {
  requireMaintainer(actor);
  const held = await heldVersions(ctx, tasks);
  const missing = tasks.filter((task) => !held.has(keyOf(task))).map((task) => task.slug);
  if (missing.length > 0)
    throw new Refusal("conflict", `The portal lacks the files of ${quoteAll(missing)}. Upload them first.`);
  return proposeCorrection(ctx, actor, slug, {
    ...rest,
    versions: tasks.map((task) => held.get(keyOf(task))!),
  });
}
