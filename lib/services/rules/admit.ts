import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { formatQuota, type Admission } from "@/lib/contracts/admission";
import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { formatZonedTime } from "@/lib/contracts/format-time";
import { labs, only, tracks } from "@/lib/db";
import type { Benchmark, Track } from "../benchmarks/load";
import { DAY_SEC, isTransaction, type Context } from "../context";
import { admissionOf } from "./stored";
import { entryCount, submissionTimes } from "./use";

interface Arrival {
  benchmark: Benchmark;
  lab: { id: string };
  /** Null for imported results that name none. */
  track: Track | null;
  smoke?: boolean;
  /** How many rows it would add to the lab's. */
  newEntries: number;
}

export function admissionState({ clock }: Context, { opensAt, closesAt }: Admission) {
  const now = clock.now().getTime();
  if (opensAt && now < Date.parse(opensAt)) return "upcoming";
  return closesAt && now >= Date.parse(closesAt) ? "closed" : "open";
}

export async function openTracks(ctx: Context, benchmark: Benchmark): Promise<Track[]> {
  const { closedTracks } = await admissionOf(ctx, benchmark);
  return benchmark.tracks.filter(({ slug }) => !closedTracks.includes(slug));
}

/**
 * Refuses what the benchmark's rules do not allow. In a transaction it holds the lab and the track, so that two
 * arrivals cannot each take the last place, and a track cannot be edited under its first entry.
 */
export async function admit(ctx: Context, arrival: Arrival): Promise<void> {
  const { benchmark, track } = arrival;
  const labRow = ctx.db.select().from(labs).where(eq(labs.id, arrival.lab.id));
  const lab = only(await (isTransaction(ctx) ? labRow.for("no key update") : labRow));
  if (track && isTransaction(ctx)) await holdTrack(ctx, track);

  const rules = await admissionOf(ctx, benchmark);
  const state = admissionState(ctx, rules);
  if (state === "upcoming")
    throw refusal(`${benchmark.name} takes no results until ${formatZonedTime(rules.opensAt!)}.`);
  if (state === "closed")
    throw refusal(
      `${benchmark.name} closed at ${formatZonedTime(rules.closesAt!)}, and takes no more results.`,
    );
  if (track && rules.closedTracks.includes(track.slug)) {
    const open = (await openTracks(ctx, benchmark)).filter(({ limits }) => !track.limits || limits);
    const advice =
      open.length > 0 ? `Choose from: ${open.map(({ slug }) => slug).join(", ")}.` : "No other is open.";
    throw refusal(`The track "${track.slug}" of ${benchmark.name} is closed. ${advice}`);
  }
  if (!lab.unlimited && !arrival.smoke) await checkQuotas(ctx, rules, lab, arrival);
}

const refusal = (message: string) => new Refusal("conflict", message);

async function holdTrack({ db }: Context, { id, slug, limits }: Track): Promise<void> {
  const [held] = await db.select().from(tracks).where(eq(tracks.id, id)).for("key share");
  if (!held || !isDeepStrictEqual(held.limits, limits))
    throw refusal(`A maintainer has just changed the track "${slug}". Look at its limits, and try again.`);
}

async function checkQuotas(
  ctx: Context,
  { submissionsPerLab, periodDays, entriesPerLab }: Admission,
  lab: { id: string; name: string },
  { benchmark, newEntries }: Arrival,
): Promise<void> {
  const whose = { benchmarkId: benchmark.id, labId: lab.id };
  if (entriesPerLab !== null && newEntries > 0) {
    const held = await entryCount(ctx, whose);
    if (held + newEntries > entriesPerLab) {
      throw refusal(
        `${benchmark.name} allows a lab ${counted(entriesPerLab, "entry", "entries")}, private and withdrawn ones included. ${lab.name} has ${held}, and this would add ${newEntries}. An entry that it has can still be given more runs.`,
      );
    }
  }
  if (submissionsPerLab === null) return;
  const times = await submissionTimes(ctx, whose, periodDays);
  const blocking = times.at(-submissionsPerLab);
  if (!blocking) return;
  const freed = periodDays && new Date(Math.ceil(blocking.getTime() / 1000 + periodDays * DAY_SEC) * 1000);
  const advice = freed
    ? `It can submit again at ${formatZonedTime(`${freed.toISOString().slice(0, 19)}Z`)}.`
    : "Ask a maintainer to raise the limit.";
  throw refusal(
    `${benchmark.name} allows a lab ${formatQuota(submissionsPerLab, periodDays)}, and ${lab.name} has made ${times.length}. ${advice}`,
  );
}
