import { eq, inArray } from "drizzle-orm";
import type { Grant } from "@/lib/contracts/grant";
import type { Limits } from "@/lib/contracts/limits";
import { allowances, entries, runs, submissions, tracks } from "@/lib/db";
import type { Context } from "../context";
import { AGENT_BOOKS } from "./books";
import { heldByAttempt, sumOf } from "./held";

interface Circumstances {
  sandboxed: boolean;
  network: Limits["network"] | undefined;
  grant: Grant | null;
  heldNanoUsd: number;
}

/**
 * Whether the gateway saw all that a run could spend. With no network it did. With one, an agent that was given a
 * secret could pay for anything, and one that paid nothing through the gateway may have brought a key of its own.
 */
const isMetered = ({ sandboxed, network, grant, heldNanoUsd }: Circumstances) =>
  sandboxed && (network === "none" || (grant?.variables.length === 0 && heldNanoUsd > 0));

/** What finished runs cost, in billionths of a dollar, each with the runs that it extends. Null is unknown. */
export async function costsOf(ctx: Context, runIds: string[]): Promise<Map<string, number | null>> {
  if (runIds.length === 0) return new Map();
  const found = await ctx.db
    .select({
      id: runs.id,
      before: runs.extendsRunId,
      grant: submissions.grant,
      sandboxed: entries.sandboxed,
      limits: tracks.limits,
      heldNanoUsd: sumOf(heldByAttempt(AGENT_BOOKS)),
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .leftJoin(allowances, eq(allowances.runId, runs.id))
    .where(inArray(runs.id, runIds))
    .groupBy(runs.id, submissions.id, entries.id, tracks.id);
  const earlier = await costsOf(
    ctx,
    found.flatMap(({ before }) => before ?? []),
  );
  return new Map(
    found.map(({ id, before, limits, ...run }) => {
      const first = before === null ? 0 : (earlier.get(before) ?? null);
      const known = first !== null && isMetered({ ...run, network: limits?.network });
      return [id, known ? first + run.heldNanoUsd : null];
    }),
  );
}
