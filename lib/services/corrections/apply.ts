import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { ApplyRequest, CorrectionStatus, CorrectionView } from "@/lib/contracts/api/corrections";
import { Refusal } from "@/lib/contracts/errors";
import { carriedRuns, corrections } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { audit } from "../audit";
import { loadBenchmark } from "../benchmarks/load";
import { pinVersions } from "../benchmarks/pin";
import { transact, type Context, type Transaction } from "../context";
import { cancelRuns } from "../runs/cancel";
import { outline } from "./changes";
import { toStop, type Affected } from "./fates";
import { getCorrection } from "./get";
import { countRuns, regradeProgress, statusOf } from "./preview";
import { queueReruns } from "./rerun";
import { stage } from "./stage";
import { engageJudges } from "./start";
import { findCorrection, holdProposal, outdated } from "./stored";

const NOT_READY: Partial<Record<CorrectionStatus, string>> = {
  estimated: "Its regrade has not been started. Start it, and look at the preview once it has ended.",
  regrading: "Its regrade has not ended. Wait for it, and look at the preview.",
  blocked:
    "A regrade is held after faults, so the new grader may be broken. Release the held run, or discard this correction and mend the grader.",
  applied: "This correction has already been applied.",
  discarded: "This correction has already been discarded.",
};

const stale = () =>
  new Refusal("conflict", "The board has changed since that preview. Look at the new one, and apply again.");

function refuseUnready({ status, obstacle }: Pick<CorrectionView, "status" | "obstacle">): void {
  if (obstacle) throw outdated(obstacle);
  if (status !== "ready") throw new Refusal("conflict", NOT_READY[status]!);
}

export async function applyCorrection(ctx: Context, actor: Actor, id: string, { note, token }: ApplyRequest) {
  const by = requireMaintainer(actor);
  const { edition: base } = await loadBenchmark(ctx, (await findCorrection(ctx, id)).benchmark.slug);
  const seen = await getCorrection(ctx, actor, id);
  refuseUnready(seen);
  if (seen.preview?.token !== token) throw stale();

  await transact(ctx, async (ctx) => {
    const { db, clock } = ctx;
    const proposal = await holdProposal(ctx, id);
    const { correction, benchmark, target } = proposal;
    const affected = await stage(ctx, proposal);
    refuseUnready({
      status: statusOf(proposal, await regradeProgress(ctx, proposal, affected)),
      obstacle: null,
    });
    const { rerun, regraded } = countRuns(affected);
    const previewed = [base.id, seen.changes, seen.preview?.runs.rerun];
    if (!isDeepStrictEqual([benchmark.edition.id, correction.changes, rerun], previewed)) throw stale();

    await engageJudges(ctx, proposal, rerun + regraded > 0);
    const versionIds = target.tasks.map(({ versionId }) => versionId);
    const edition = await pinVersions(ctx, by, benchmark, target.rules, versionIds);
    await db.update(carriedRuns).set({ applied: true }).where(eq(carriedRuns.correctionId, id));
    await replaceRuns(ctx, { correctionId: id, editionId: edition.id }, affected);
    const closedAt = clock.now();
    await db
      .update(corrections)
      .set({
        state: "applied",
        editionId: edition.id,
        note,
        closedAt,
        startedAt: correction.startedAt ?? closedAt,
      })
      .where(eq(corrections.id, id));
    await audit(ctx, by, "correction.applied", id, {
      ...{ benchmark: benchmark.slug, edition: edition.number, note },
      changes: outline(correction.changes),
    });
  });
  await dispatch(ctx);
  return getCorrection(ctx, actor, id);
}

async function replaceRuns(ctx: Transaction, on: Parameters<typeof queueReruns>[1], affected: Affected[]) {
  const replaced = affected.filter(({ fate }) => fate === "rerun");
  await queueReruns(
    ctx,
    on,
    replaced.map(({ facts, to }) => ({ ...facts, taskVersionId: to!.versionId })),
  );
  const going = toStop(affected).map(({ run }) => run.id);
  await cancelRuns(ctx, going, "A correction replaced or retired its task, so it could no longer count.");
}
