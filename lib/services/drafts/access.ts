import { and, eq, getTableColumns, isNull, ne, or, type SQL } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { benchmarks, corrections, labs, taskDrafts } from "@/lib/db";
import { lockName } from "@/lib/db/lock";
import { notFound, requireUser, roleIn, type Actor, type UserActor } from "../actor";
import { audit } from "../audit";
import type { Context, Transaction } from "../context";

export const selectDrafts = ({ db }: Context, where: SQL | undefined) =>
  db
    .select({
      ...getTableColumns(taskDrafts),
      benchmark: { slug: benchmarks.slug, name: benchmarks.name },
      lab: { slug: labs.slug, name: labs.name },
      correction: corrections.state,
    })
    .from(taskDrafts)
    .innerJoin(benchmarks, eq(benchmarks.id, taskDrafts.benchmarkId))
    .leftJoin(labs, eq(labs.id, taskDrafts.labId))
    .leftJoin(corrections, eq(corrections.id, taskDrafts.correctionId))
    .where(where);

export type Draft = Awaited<ReturnType<typeof selectDrafts>>[number];

/** For `selectDrafts`. */
export const unpublished = () =>
  and(ne(taskDrafts.stage, "discarded"), or(isNull(corrections.state), ne(corrections.state, "applied")));

export const isProposal = ({ stage }: Draft) => stage === "proposed" || stage === "declined";

export interface OpenedDraft {
  user: UserActor;
  draft: Draft;
  /** It is still a proposal, and the caller is of its lab. */
  ownProposal: boolean;
}

/** A lab loses sight of its proposal once that is accepted, since maintainers may then give it answers of their own. */
export async function openDraft(ctx: Context, actor: Actor, id: string): Promise<OpenedDraft> {
  const user = requireUser(actor);
  const [draft] = await selectDrafts(ctx, and(eq(taskDrafts.id, id), ne(taskDrafts.stage, "discarded")));
  const ownProposal = !!draft && isProposal(draft) && (await roleIn(ctx, user, draft.labId)) !== null;
  if (!draft || !(user.maintainer || ownProposal)) throw notFound("draft");
  return { user, draft, ownProposal };
}

export async function lockDraft(ctx: Transaction, actor: Actor, id: string): Promise<OpenedDraft> {
  await ctx.db.select({ id: taskDrafts.id }).from(taskDrafts).where(eq(taskDrafts.id, id)).for("update");
  return openDraft(ctx, actor, id);
}

/** Whoever counts drafts before adding one takes this turn first. */
export async function takeTurn({ db }: Transaction, subject: string): Promise<void> {
  await lockName(db, `drafts:${subject}`);
}

/** Why it can be neither changed nor discarded, or null. */
export function whyFixed({ correction }: Draft): string | null {
  if (correction === "applied")
    return "This draft is published, and a published version never changes. Start a new draft from it.";
  if (correction === "open")
    return "A correction is waiting to publish this draft. Apply that, or discard it to go on editing.";
  return null;
}

const UNACCEPTED = "This is a lab's proposal. Accept it as a draft first.";

export function whyNotEditable({ draft, ownProposal }: OpenedDraft): string | null {
  if (isProposal(draft) && !ownProposal) return UNACCEPTED;
  return whyFixed(draft);
}

export function refuseIf(reason: string | null): void {
  if (reason) throw new Refusal("conflict", reason);
}

export function refuseStale({ hash }: Draft, seen: string): void {
  if (hash === seen) return;
  throw new Refusal(
    "conflict",
    "Its files have changed since you read them, so nothing was done. Copy any edit of yours, and load it again.",
  );
}

/** For what only an accepted, unpublished draft can undergo. */
export function requireOpenDraft(draft: Draft, seen: string): void {
  refuseIf(isProposal(draft) ? UNACCEPTED : whyFixed(draft));
  refuseStale(draft, seen);
}

/** `of` and not `benchmark`, which marks the acts that changed a board, for its public page. */
export const auditDraft = (
  ctx: Transaction,
  user: UserActor,
  action: `${"draft" | "proposal"}.${string}`,
  { id, benchmark, slug, hash }: Pick<Draft, "id" | "slug" | "hash"> & { benchmark: { slug: string } },
  detail: Record<string, unknown> = {},
) => audit(ctx, user, action, id, { of: benchmark.slug, task: slug, hash, ...detail });
