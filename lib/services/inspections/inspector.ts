import { and, eq, inArray, isNotNull } from "drizzle-orm";
import type { InspectorRequest, InspectorView } from "@/lib/contracts/api/inspections";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { OPEN_RUN_STATUSES } from "@/lib/contracts/status";
import { benchmarks, inspections, inspectors, labs, runs, tracks } from "@/lib/db";
import { isFree, priceOf } from "@/lib/formats/grant";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { loadBenchmark } from "../benchmarks/load";
import { transact, type Context } from "../context";
import { chooseLab } from "../labs/choose";
import { listPrices, PRICE_IT } from "../prices/list";
import { cancelRuns } from "../runs/cancel";
import { openSecrets } from "../secrets/stored";

async function describe({ db }: Context, benchmarkId: string): Promise<InspectorView | null> {
  const [found] = await db
    .select({ inspector: inspectors, lab: { slug: labs.slug, name: labs.name } })
    .from(inspectors)
    .innerJoin(labs, eq(labs.id, inspectors.labId))
    .where(eq(inspectors.benchmarkId, benchmarkId));
  if (!found) return null;
  const { model, budgetUsd, perDay, automaticSince } = found.inspector;
  return { model, budgetUsd, perDay, automatic: automaticSince !== null, lab: found.lab };
}

export async function getInspector(ctx: Context, actor: Actor, slug: string) {
  requireMaintainer(actor);
  return { inspector: await describe(ctx, (await loadBenchmark(ctx, slug)).id) };
}

/** For each benchmark that has a track to run on. */
export async function listInspectors(ctx: Context, actor: Actor) {
  requireMaintainer(actor);
  const found = await ctx.db
    .selectDistinct({ id: benchmarks.id, slug: benchmarks.slug, name: benchmarks.name })
    .from(benchmarks)
    .innerJoin(tracks, and(eq(tracks.benchmarkId, benchmarks.id), isNotNull(tracks.limits)))
    .orderBy(benchmarks.name);
  return Promise.all(
    found.map(async ({ id, ...named }) => ({ ...named, inspector: await describe(ctx, id) })),
  );
}

export async function setInspector(ctx: Context, actor: Actor, slug: string, request: InspectorRequest) {
  const user = requireMaintainer(actor);
  const { model, budgetUsd, perDay, automatic } = request;
  const { id: benchmarkId } = await loadBenchmark(ctx, slug);
  const lab = await chooseLab(ctx, user, request.lab);
  const priced = priceOf(model, await listPrices(ctx), PRICE_IT);
  const key = usualKeyName(providerOf(model));
  if (!isFree(priced) && !(await openSecrets(ctx, lab.id, [key])).get(key))
    throw new Refusal(
      "invalid",
      `${lab.name} pays for the inspector, and has no secret ${key}. Set it on the lab's page first.`,
    );

  return transact(ctx, async (ctx) => {
    const [before] = await ctx.db.select().from(inspectors).where(eq(inspectors.benchmarkId, benchmarkId));
    const automaticSince = automatic ? (before?.automaticSince ?? ctx.clock.now()) : null;
    const set = { model, budgetUsd, perDay, automaticSince, labId: lab.id };
    await ctx.db
      .insert(inspectors)
      .values({ ...set, benchmarkId })
      .onConflictDoUpdate({ target: inspectors.benchmarkId, set });
    await audit(ctx, user, "inspector.set", benchmarkId, { slug, model, budgetUsd, perDay, automatic });
    return (await describe(ctx, benchmarkId))!;
  });
}

export async function removeInspector(ctx: Context, actor: Actor, slug: string) {
  const user = requireMaintainer(actor);
  const { id } = await loadBenchmark(ctx, slug);
  return transact(ctx, async (ctx) => {
    const removed = await ctx.db.delete(inspectors).where(eq(inspectors.benchmarkId, id)).returning();
    if (removed.length === 0) return DONE;
    const asked = await ctx.db
      .select({ id: inspections.trialId })
      .from(inspections)
      .innerJoin(runs, eq(runs.id, inspections.trialId))
      .where(and(eq(inspections.benchmarkId, id), inArray(runs.status, OPEN_RUN_STATUSES)));
    await cancelRuns(
      ctx,
      asked.map(({ id }) => id),
      "The benchmark's inspector was removed.",
    );
    await audit(ctx, user, "inspector.removed", id, { slug });
    return DONE;
  });
}
