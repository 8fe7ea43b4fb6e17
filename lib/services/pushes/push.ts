import { eq, inArray } from "drizzle-orm";
import { needsForce, type PushCheck, type PushReport, type PushRequest } from "@/lib/contracts/api/pushes";
import { Refusal } from "@/lib/contracts/errors";
import { benchmarks, only, tracks } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { lockBenchmark } from "../benchmarks/lock";
import { pinEdition } from "../benchmarks/pin";
import { transact, type Context, type Transaction } from "../context";
import { recordEdition } from "../corrections/record";
import { fileAdmission } from "../rules/from-file";
import { releaseBlobs } from "../storage/shared-blobs";
import { affectedEntries } from "./affected";
import { planPush, type PushPlan } from "./plan";
import { writeTracks } from "./tracks";
import { holdUploads, takeUpUploads } from "./uploads";

const affectedBy = (ctx: Context, { current, newEdition, rules, versions }: PushPlan) =>
  current && newEdition ? affectedEntries(ctx, current, rules, versions) : [];

export async function checkPush(ctx: Context, actor: Actor, slug: string, request: PushCheck) {
  const plan = await planPush(ctx, requireMaintainer(actor), slug, request);
  return { ...plan.report, affected: await affectedBy(ctx, plan) } satisfies PushReport;
}

/** A new entry waits for its track, so none slips in under old limits. */
async function lockWithTracks(ctx: Transaction, slug: string): Promise<void> {
  const { db } = ctx;
  await lockBenchmark(ctx, slug);
  const named = db.select({ id: benchmarks.id }).from(benchmarks).where(eq(benchmarks.slug, slug));
  await db.select({ id: tracks.id }).from(tracks).where(inArray(tracks.benchmarkId, named)).for("update");
}

async function writeSettings({ db, clock }: Transaction, slug: string, plan: PushPlan) {
  const { current, settings, newSettings } = plan;
  if (!current) {
    const values = { ...settings, slug, createdAt: clock.now() };
    return only(await db.insert(benchmarks).values(values).returning());
  }
  if (newSettings) await db.update(benchmarks).set(settings).where(eq(benchmarks.id, current.id));
  return current;
}

export async function pushBenchmark(ctx: Context, actor: Actor, slug: string, request: PushRequest) {
  const user = requireMaintainer(actor);
  const checked = await planPush(ctx, user, slug, request);
  const affected = await affectedBy(ctx, checked);
  if (affected.length > 0 && !request.force) throw needsForce(affected);

  const { report, spare } = await transact(ctx, async (ctx) => {
    await lockWithTracks(ctx, slug);
    await holdUploads(ctx, request.tasks);
    const plan = await planPush(ctx, user, slug, request);
    const spare = await takeUpUploads(ctx, request.tasks);
    const { current, rules, versions, report } = plan;
    if (plan.newEdition && current?.edition.id !== checked.current?.edition.id)
      throw new Refusal("conflict", `Another push changed "${slug}" meanwhile. Push again.`);
    if (!report.changed) return { report, spare };

    const benchmark = await writeSettings(ctx, slug, plan);
    if (!current) await audit(ctx, user, "benchmark.created", benchmark.id, { slug });
    await writeTracks(ctx, benchmark.id, plan.tracks);
    await fileAdmission(ctx, user, benchmark, plan.admission);
    const edition = await pinEdition(ctx, user, benchmark, rules, versions);
    if (current)
      await recordEdition(ctx, current, { source: "push", userId: user.userId, note: request.note });
    await audit(ctx, user, "benchmark.pushed", benchmark.id, {
      ...{
        slug,
        benchmark: slug,
        edition,
        judging: report.judging && { models: report.judging.models, labId: plan.settings.judgeLabId },
      },
      tracks: plan.tracks.written.map(({ slug }) => slug),
      affected: affected.map(({ id }) => id),
    });
    return { report, spare };
  });
  await releaseBlobs(ctx, spare);
  return { ...report, affected } satisfies PushReport;
}
