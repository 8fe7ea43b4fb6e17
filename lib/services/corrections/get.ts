import type { CorrectionView } from "@/lib/contracts/api/corrections";
import { requireMaintainer, type Actor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { holdEdition } from "../benchmarks/lock";
import { transact, type Context } from "../context";
import { previewOf } from "./preview";
import { stage } from "./stage";
import { findCorrection, lockCorrection, proposalOf, summarizeCorrection } from "./stored";

/** A preview is of the runs that there are now, so reading one also stages those that have arrived since the last. */
export async function getCorrection(ctx: Context, actor: Actor, id: string): Promise<CorrectionView> {
  requireMaintainer(actor);
  const { found, proposal, affected } = await transact(ctx, async (ctx) => {
    const { slug } = (await findCorrection(ctx, id)).benchmark;
    await holdEdition(ctx, slug);
    const correction = await lockCorrection(ctx, id);
    const proposal = correction.state === "open" ? await proposalOf(ctx, correction, slug) : null;
    const affected = proposal?.obstacle === null ? await stage(ctx, proposal) : null;
    return { found: await findCorrection(ctx, id), proposal, affected };
  });
  const view = { ...summarizeCorrection(found), preview: null, obstacle: proposal?.obstacle ?? null };
  if (!proposal || !affected) return { ...view, status: view.state === "open" ? "outdated" : view.state };
  await dispatch(ctx);
  return { ...view, ...(await previewOf(ctx, proposal, affected)) };
}
