import { and, eq, isNotNull } from "drizzle-orm";
import { runs } from "@/lib/db";
import type { Context } from "../context";
import { planPlaces, type Place } from "./plan";
import { readHosts, readQueue } from "./state";

/** By run id, in order. It follows the rules that hand runs out, so the two cannot disagree. */
export async function placesInQueue(ctx: Context): Promise<Map<string, Place>> {
  const places = planPlaces(await readQueue(ctx, await readHosts(ctx)));
  return new Map([...places].map(([{ id }, place]) => [id, place]));
}

/** Null unless the run waits for a runner. */
export async function placeInQueue(ctx: Context, runId: string): Promise<Place | null> {
  if ((await ctx.db.$count(runs, and(eq(runs.id, runId), isNotNull(runs.dueAt)))) === 0) return null;
  return (await placesInQueue(ctx)).get(runId) ?? null;
}
