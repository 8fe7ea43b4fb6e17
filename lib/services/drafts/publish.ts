import { eq } from "drizzle-orm";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { Refusal } from "@/lib/contracts/errors";
import { taskDrafts } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { transact, type Context } from "../context";
import { proposeCorrection } from "../corrections/propose";
import { auditDraft, lockDraft, openDraft, refuseIf, requireOpenDraft } from "./access";
import { versionOf } from "./check";
import { getDraft } from "./get";

const UNCHECKED = {
  none: "These files have not been checked. Run the check first.",
  running: "Its check is still running. Wait for it to pass.",
  failed: "Its check failed. Mend what the report names, and check it again.",
};

function requirePublishable(
  { problems, check, outdated, published }: DraftView,
  replaces: string | undefined,
) {
  if (problems.length > 0) throw new Refusal("invalid", `It cannot be published. ${problems.join(" ")}`);
  if (check !== "passed") refuseIf(UNCHECKED[check ?? "none"]);
  if (outdated && replaces !== published)
    refuseIf(
      `Another version of this task was published after this draft began, and publishing would undo it. Start a new draft from that one or, to go on, set replaces to ${published}.`,
    );
}

/** Asked again while its correction is open, it gives that correction. */
export async function publishDraft(
  ctx: Context,
  actor: Actor,
  id: string,
  { hash, replaces }: { hash: string; replaces?: string },
): Promise<{ correctionId: string }> {
  const { user, draft } = await openDraft(ctx, requireMaintainer(actor), id);
  if (draft.correction === "open" && draft.hash === hash) return { correctionId: draft.correctionId! };
  requireOpenDraft(draft, hash);
  requirePublishable(await getDraft(ctx, user, id), replaces);

  const versions = [versionOf(draft)];
  const { id: correctionId } = await proposeCorrection(ctx, user, draft.benchmark.slug, { versions });
  await transact(ctx, async (ctx) => {
    const { draft } = await lockDraft(ctx, user, id);
    if (draft.correctionId === correctionId) return;
    if (draft.hash !== hash)
      refuseIf(
        `It was edited meanwhile. The version before that edit awaits a decision: ${ctx.policy.publicUrl}/maintainers/corrections/${correctionId}`,
      );
    await ctx.db.update(taskDrafts).set({ correctionId }).where(eq(taskDrafts.id, id));
    await auditDraft(ctx, user, "draft.submitted", draft, { correctionId });
  });
  return { correctionId };
}

export async function retireTask(ctx: Context, actor: Actor, benchmark: string, task: string) {
  const { id } = await proposeCorrection(ctx, requireMaintainer(actor), benchmark, { retire: [task] });
  return { correctionId: id };
}
