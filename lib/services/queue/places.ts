import { and, eq, isNotNull } from "drizzle-orm";
import { runs } from "@/lib/db";
import type { Context } from "../context";
import { planPlaces, type QueuePlace } from "./plan";
import { readHosts, readWaiting } from "./state";

const planned = new WeakMap<object, { abilities: string; places: ReadonlyMap<string, QueuePlace> }>();

/** By run id, in order. It follows the rules that hand runs out, so the two cannot disagree. */
export async function placesInQueue(ctx: Context): Promise<ReadonlyMap<string, QueuePlace>> {
  const [hosts, waiting] = [await readHosts(ctx), await readWaiting(ctx)];
  const abilities = JSON.stringify(
    hosts.map(({ takesWork, protocol, sandbox, providers, datasets, gpus, scheduler }) => [
      takesWork,
      protocol,
      datasets,
      sandbox,
      providers,
      gpus,
      scheduler,
    ]),
  );
  const last = planned.get(waiting);
  if (last?.abilities === abilities) return last.places;
  const places = new Map([...planPlaces({ ...waiting, hosts })].map(([{ id }, place]) => [id, place]));
  planned.set(waiting, { abilities, places });
  return places;
}

/** Null unless the run waits for a runner. */
export async function placeInQueue(ctx: Context, runId: string): Promise<QueuePlace | null> {
  if ((await ctx.db.$count(runs, and(eq(runs.id, runId), isNotNull(runs.dueAt)))) === 0) return null;
  return (await placesInQueue(ctx)).get(runId) ?? null;
}
