import { eq, inArray } from "drizzle-orm";
import type { Remedy } from "@/lib/contracts/api/corrections";
import { carriedRuns, corrections } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { outline, withRaised } from "./changes";
import { getCorrection } from "./get";
import { newPayer } from "./payer";
import { unstage } from "./stage";
import { startIfFree } from "./start";
import { holdProposal } from "./stored";

export async function raiseCorrection(ctx: Context, actor: Actor, id: string, raise: Record<string, Remedy>) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const { correction, benchmark, target } = await holdProposal(ctx, id);
    const changes = withRaised(correction.changes, raise, target.tasks);
    const moved = changes.filter(({ kind }, index) => kind !== correction.changes[index]!.kind);
    if (moved.length === 0) return;

    const versions = target.tasks.filter(({ slug }) => moved.some(({ task }) => task === slug));
    const judgeLabId = correction.judgeLabId ?? (await newPayer(ctx, by, benchmark, { changes, versions }));
    const versionIds = versions.map(({ versionId }) => versionId);
    await unstage(ctx, correction, inArray(carriedRuns.taskVersionId, versionIds));
    await ctx.db.update(corrections).set({ changes, judgeLabId }).where(eq(corrections.id, id));
    // Whoever started it agreed to another cost.
    if (moved.some(({ kind }) => kind === "regrade")) await startIfFree(ctx, await holdProposal(ctx, id));
    await audit(ctx, by, "correction.raised", id, { benchmark: benchmark.slug, changes: outline(moved) });
  });
  return getCorrection(ctx, actor, id);
}
