import { eq } from "drizzle-orm";
import type { DraftEdit, SavedDraft } from "@/lib/contracts/api/drafts";
import { TASK_LIMITS, type BundleLimits } from "@/lib/contracts/bundle-limits";
import { PROPOSAL_LIMITS } from "@/lib/contracts/draft-limits";
import { taskDrafts } from "@/lib/db";
import type { FrozenBundle } from "@/lib/formats/bundle";
import type { Actor } from "../actor";
import { transact, type Context } from "../context";
import { notifyDecided } from "../notices/notify";
import { spend } from "../rate-limit";
import { releaseBlobs } from "../storage/shared-blobs";
import { auditDraft, lockDraft, openDraft, refuseIf, refuseStale, whyFixed, whyNotEditable } from "./access";
import type { Draft, OpenedDraft } from "./access";
import { edited, saveContent, uploaded } from "./content";
import { archiveOf } from "./files";
import { getDraft } from "./get";

function requireEditable(opened: OpenedDraft, seen: string): OpenedDraft {
  refuseIf(whyNotEditable(opened));
  refuseStale(opened.draft, seen);
  return opened;
}

/** Freezing is slow, so it holds no lock, and the draft is looked at again afterwards. */
async function change(
  ctx: Context,
  actor: Actor,
  { id, seen, what }: { id: string; seen: string; what: Record<string, unknown> },
  freeze: (draft: Draft, limits: BundleLimits) => Promise<FrozenBundle>,
): Promise<SavedDraft> {
  const { user, draft, ownProposal } = requireEditable(await openDraft(ctx, actor, id), seen);
  if (!user.maintainer) await spend(ctx, "uploads", user.userId);
  const bundle = await freeze(draft, ownProposal ? PROPOSAL_LIMITS : TASK_LIMITS);
  const replaced = await saveContent(ctx, draft.slug, bundle, async (ctx, content) => {
    const { draft } = requireEditable(await lockDraft(ctx, user, id), seen);
    const differs = content.hash !== seen;
    const again = differs && draft.stage === "declined" && { stage: "proposed" as const, reason: null };
    await ctx.db
      .update(taskDrafts)
      .set({ ...content, ...again })
      .where(eq(taskDrafts.id, id));
    if (differs) await auditDraft(ctx, user, "draft.edited", draft, { ...what, hash: content.hash });
    // Doubted first, so that it goes even if the portal stops before it is released.
    await ctx.blobs.doubt(draft.blob!);
    return draft.blob!;
  });
  await releaseBlobs(ctx, [replaced]);
  return { ...(await getDraft(ctx, user, id)), notices: bundle.notices };
}

export function editDraft(ctx: Context, actor: Actor, id: string, edit: DraftEdit): Promise<SavedDraft> {
  const what = { files: edit.files.map(({ path }) => path), details: Object.keys(edit.details) };
  return change(ctx, actor, { id, seen: edit.hash, what }, async (draft, limits) =>
    edited(ctx, (await archiveOf(ctx, draft)).stream, draft.slug, edit, limits),
  );
}

export function replaceDraft(
  ctx: Context,
  actor: Actor,
  id: string,
  seen: string,
  archive: AsyncIterable<Uint8Array>,
): Promise<SavedDraft> {
  const what = { uploaded: true };
  return change(ctx, actor, { id, seen, what }, (_, limits) => uploaded(ctx, archive, limits));
}

export async function discardDraft(ctx: Context, actor: Actor, id: string): Promise<void> {
  const blob = await transact(ctx, async (ctx) => {
    const { user, draft, ownProposal } = await lockDraft(ctx, actor, id);
    refuseIf(whyFixed(draft));
    const it = eq(taskDrafts.id, id);
    if (ownProposal || draft.labId === null) await ctx.db.delete(taskDrafts).where(it);
    else {
      await ctx.db.update(taskDrafts).set({ stage: "discarded", blob: null }).where(it);
      await notifyDecided(ctx, draft);
    }
    await auditDraft(ctx, user, ownProposal ? "proposal.withdrawn" : "draft.discarded", draft);
    await ctx.blobs.doubt(draft.blob!);
    return draft.blob!;
  });
  await releaseBlobs(ctx, [blob]);
}
