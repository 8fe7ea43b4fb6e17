import { isDeepStrictEqual } from "node:util";
import { and, eq, exists, not } from "drizzle-orm";
import type { NewTrack, RulesView, TrackChange } from "@/lib/contracts/api/rules";
import { whyCannotExtend } from "@/lib/contracts/benchmark";
import { Refusal } from "@/lib/contracts/errors";
import type { Limits } from "@/lib/contracts/limits";
import { entries, submissions, tracks } from "@/lib/db";
import { requireMaintainer, type Actor, type UserActor } from "../actor";
import { audit } from "../audit";
import { loadBenchmark, type Benchmark, type Track } from "../benchmarks/load";
import { transact, type Context, type Transaction } from "../context";
import { getRules } from "./get";
import { admissionOf, holdBenchmark, writeAdmission } from "./stored";

const MAX_TRACKS = 100;

type Edit = (ctx: Transaction, by: UserActor, benchmark: Benchmark) => Promise<void>;

async function editTracks(ctx: Context, actor: Actor, slug: string, edit: Edit): Promise<RulesView> {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => edit(ctx, by, await holdBenchmark(ctx, slug)));
  return getRules(ctx, by, slug);
}

/** A first entry waits for this lock, so none slips in under the old limits. */
async function holdTrack(
  { db }: Transaction,
  { name, tracks: all }: Benchmark,
  slug: string,
): Promise<Track> {
  const track = all.find((track) => track.slug === slug);
  if (!track) throw new Refusal("not-found", `${name} has no track "${slug}".`);
  await db.select({ id: tracks.id }).from(tracks).where(eq(tracks.id, track.id)).for("update");
  return track;
}

/** The portal's own trials fix no limits: they are on no board. */
async function tracksInUse(
  { db }: Context,
  benchmarkId: string,
  { trials = false } = {},
): Promise<Set<string | null>> {
  const trial = db
    .select({ id: submissions.id })
    .from(submissions)
    .where(and(eq(submissions.entryId, entries.id), eq(submissions.trial, true)));
  const used = await db
    .selectDistinct({ id: entries.trackId })
    .from(entries)
    .where(and(eq(entries.benchmarkId, benchmarkId), trials ? undefined : not(exists(trial))));
  return new Set(used.map(({ id }) => id));
}

/** The slugs of those whose limits can no longer change. Private entries count, so it is for maintainers. */
export async function fixedTracks(ctx: Context, actor: Actor, slug: string): Promise<string[]> {
  requireMaintainer(actor);
  const benchmark = await loadBenchmark(ctx, slug);
  const used = await tracksInUse(ctx, benchmark.id);
  return benchmark.tracks.filter(({ id }) => used.has(id)).map(({ slug }) => slug);
}

/** As a benchmark.toml gives them, so that pushing the same limits is no change. */
const asFiled = ({ overridesTasks, hint, ...limits }: Limits): Limits => ({
  ...limits,
  ...(overridesTasks && { overridesTasks }),
  ...(hint && { hint }),
});

function checkExtensions(all: Pick<Track, "slug" | "limits">[]): void {
  all.forEach((track, at) => {
    const reason = whyCannotExtend(track, all.slice(0, at));
    if (reason) throw new Refusal("invalid", `The track "${track.slug}" ${reason}.`);
  });
}

async function setClosed(
  ctx: Transaction,
  by: UserActor,
  benchmark: Benchmark,
  slug: string,
  closed: boolean,
) {
  const rules = await admissionOf(ctx, benchmark);
  const others = rules.closedTracks.filter((track) => track !== slug);
  const closedTracks = closed ? [...others, slug].sort() : others;
  await writeAdmission(ctx, by, benchmark, { rules: { ...rules, closedTracks } });
}

export function addTrack(ctx: Context, actor: Actor, slug: string, given: NewTrack) {
  return editTracks(ctx, actor, slug, async (ctx, by, benchmark) => {
    const { id, name, tracks: all } = benchmark;
    if (all.some((track) => track.slug === given.slug))
      throw new Refusal("conflict", `${name} already has a track "${given.slug}". Choose another slug.`);
    if (all.length >= MAX_TRACKS)
      throw new Refusal("too-large", `A benchmark may have ${MAX_TRACKS} tracks. Remove one that is unused.`);
    const after = {
      name: given.name,
      limits: given.limits ? asFiled(given.limits) : null,
      budget: given.budget ?? null,
    };
    checkExtensions([...all, { ...after, slug: given.slug }]);
    const position = Math.max(-1, ...all.map(({ position }) => position)) + 1;
    await ctx.db.insert(tracks).values({ ...after, slug: given.slug, benchmarkId: id, position });
    await audit(ctx, by, "track.added", id, { benchmark: slug, track: given.slug, after });
    // One of that slug may have been closed before it was removed.
    await setClosed(ctx, by, benchmark, given.slug, false);
  });
}

export function changeTrack(
  ctx: Context,
  actor: Actor,
  slug: string,
  trackSlug: string,
  change: TrackChange,
) {
  return editTracks(ctx, actor, slug, async (ctx, by, benchmark) => {
    const { id, name, limits, budget } = await holdTrack(ctx, benchmark, trackSlug);
    if (limits ? change.budget : change.limits) {
      throw new Refusal(
        "invalid",
        limits
          ? `Agents run on the track "${trackSlug}", so its budget follows from its limits. Change those.`
          : `The track "${trackSlug}" holds only results from elsewhere. Add another for agents to run on.`,
      );
    }
    const before = { name, limits, budget };
    const after = {
      name: change.name ?? name,
      limits: change.limits ? asFiled(change.limits) : limits,
      budget: change.budget ?? budget,
    };
    const onlyName = isDeepStrictEqual({ ...after, name }, before);
    if (!onlyName && (await tracksInUse(ctx, benchmark.id)).has(id)) {
      throw new Refusal(
        "conflict",
        `Entries are on the track "${trackSlug}", so its limits cannot change. Add a track with the new limits, and close this one.`,
      );
    }
    if (!onlyName)
      checkExtensions(benchmark.tracks.map((track) => (track.id === id ? { ...track, ...after } : track)));
    if (!isDeepStrictEqual(after, before)) {
      await ctx.db.update(tracks).set(after).where(eq(tracks.id, id));
      await audit(ctx, by, "track.changed", benchmark.id, {
        benchmark: slug,
        track: trackSlug,
        before,
        after,
      });
    }
    if (change.closed !== undefined) await setClosed(ctx, by, benchmark, trackSlug, change.closed);
  });
}

export function removeTrack(ctx: Context, actor: Actor, slug: string, trackSlug: string) {
  return editTracks(ctx, actor, slug, async (ctx, by, benchmark) => {
    const { id, name, limits, budget } = await holdTrack(ctx, benchmark, trackSlug);
    const others = benchmark.tracks.filter((track) => track.id !== id);
    const extension = others.find((track) => track.limits?.extends === trackSlug);
    const obstacle =
      ((await tracksInUse(ctx, benchmark.id, { trials: true })).has(id) && "Runs or results are on it") ||
      (extension && `The track "${extension.slug}" extends it`) ||
      (limits && !others.some((track) => track.limits) && "It is the only one that agents can run on");
    if (obstacle)
      throw new Refusal(
        "conflict",
        `The track "${trackSlug}" cannot be removed. ${obstacle}. Close it instead.`,
      );
    await ctx.db.delete(tracks).where(eq(tracks.id, id));
    const before = { name, limits, budget };
    await audit(ctx, by, "track.removed", benchmark.id, { benchmark: slug, track: trackSlug, before });
  });
}
