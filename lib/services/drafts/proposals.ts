import { and, eq, inArray } from "drizzle-orm";
import type { DraftView, NewProposal, SavedDraft } from "@/lib/contracts/api/drafts";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { MAX_PROPOSALS, PROPOSAL_LIMITS } from "@/lib/contracts/draft-limits";
import { Refusal } from "@/lib/contracts/errors";
import { only, taskDrafts } from "@/lib/db";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { readTask } from "@/lib/formats/task-manifest";
import { requireMaintainer, requireUser, type Actor } from "../actor";
import { loadBenchmark, type Benchmark } from "../benchmarks/load";
import { transact, type Context, type Transaction } from "../context";
import { chooseLab } from "../labs/choose";
import { notifyDecided } from "../notices/notify";
import { spend } from "../rate-limit";
import { auditDraft, isProposal, lockDraft, openDraft, refuseStale, takeTurn, type Draft } from "./access";
import { saveContent, uploaded } from "./content";
import { fromTemplate, refuseSecondDraft } from "./create";
import { archiveOf } from "./files";
import { getDraft } from "./get";
import { pinnedHash } from "./versions";

type Target = Pick<NewProposal, "benchmark" | "task" | "lab" | "note">;

async function refuseAnother({ db }: Context, labId: string, benchmarkId: string, slug: string) {
  const held = await db
    .select({ benchmarkId: taskDrafts.benchmarkId, slug: taskDrafts.slug })
    .from(taskDrafts)
    .where(and(eq(taskDrafts.labId, labId), inArray(taskDrafts.stage, ["proposed", "declined"])));
  if (held.some((other) => other.benchmarkId === benchmarkId && other.slug === slug))
    throw new Refusal(
      "conflict",
      `Your lab has already proposed "${slug}". Edit that proposal, or withdraw it.`,
    );
  if (held.length >= MAX_PROPOSALS)
    throw new Refusal(
      "conflict",
      `A lab can have ${MAX_PROPOSALS} proposals that are waiting or declined. Withdraw one first.`,
    );
}

/** Its files are only read as data. None of them runs until a maintainer has accepted it and started its check. */
async function propose(
  ctx: Context,
  actor: Actor,
  target: Target,
  freeze: (benchmark: Benchmark) => Promise<FrozenBundle>,
): Promise<SavedDraft> {
  const user = requireUser(actor);
  const { task: slug, note } = target;
  const lab = await chooseLab(ctx, user, target.lab);
  const benchmark = await loadBenchmark(ctx, target.benchmark);
  await refuseAnother(ctx, lab.id, benchmark.id, slug);
  if (!user.maintainer) await spend(ctx, "uploads", user.userId);
  const bundle = await freeze(benchmark);
  const id = await saveContent(ctx, slug, bundle, async (ctx, content) => {
    await takeTurn(ctx, lab.id);
    await refuseAnother(ctx, lab.id, benchmark.id, slug);
    const row = { benchmarkId: benchmark.id, slug, basedOn: pinnedHash(benchmark, slug) };
    const proposal = { labId: lab.id, userId: user.userId, note: note || null };
    const { id } = only(
      await ctx.db
        .insert(taskDrafts)
        .values({ ...row, ...proposal, ...content, stage: "proposed", createdAt: content.updatedAt })
        .returning({ id: taskDrafts.id }),
    );
    await auditDraft(ctx, user, "proposal.made", { id, benchmark, slug, ...content }, { lab: lab.slug });
    return id;
  });
  return { ...(await getDraft(ctx, user, id)), notices: bundle.notices };
}

export const createProposal = (ctx: Context, actor: Actor, request: NewProposal) =>
  propose(ctx, actor, request, (benchmark) => fromTemplate(ctx, benchmark, request, PROPOSAL_LIMITS));

export const uploadProposal = (
  ctx: Context,
  actor: Actor,
  target: Target,
  archive: AsyncIterable<Uint8Array>,
) => propose(ctx, actor, target, () => uploaded(ctx, archive, PROPOSAL_LIMITS));

async function lockProposal(ctx: Transaction, actor: Actor, id: string, seen: string) {
  const opened = await lockDraft(ctx, requireMaintainer(actor), id);
  if (!isProposal(opened.draft)) throw new Refusal("conflict", "This is a draft, and no longer a proposal.");
  refuseStale(opened.draft, seen);
  return opened;
}

/** A task with no title goes by its slug, so it is read again. */
async function renaming(ctx: Context, draft: Draft, slug: string) {
  const { stream } = await archiveOf(ctx, draft);
  const bundle = await uploaded(ctx, stream, TASK_LIMITS);
  const { spec } = await readTask(bundle, slug).finally(() => bundle.dispose());
  return { slug, spec, basedOn: null };
}

export async function acceptProposal(
  ctx: Context,
  actor: Actor,
  id: string,
  { hash, task }: { hash: string; task?: string },
): Promise<DraftView> {
  const { draft: read } = await openDraft(ctx, requireMaintainer(actor), id);
  refuseStale(read, hash);
  const slug = task ?? read.slug;
  const renamed = slug !== read.slug && (await renaming(ctx, read, slug));
  await transact(ctx, async (ctx) => {
    const { user, draft } = await lockProposal(ctx, actor, id, hash);
    await takeTurn(ctx, draft.benchmarkId);
    await refuseSecondDraft(ctx, draft.benchmarkId, slug);
    await ctx.db
      .update(taskDrafts)
      .set({ ...renamed, stage: "draft", reason: null, updatedAt: ctx.clock.now() })
      .where(eq(taskDrafts.id, id));
    await auditDraft(ctx, user, "proposal.accepted", { ...draft, slug }, { lab: draft.lab?.slug });
    await notifyDecided(ctx, draft);
  });
  return getDraft(ctx, actor, id);
}

export async function declineProposal(
  ctx: Context,
  actor: Actor,
  id: string,
  { hash, reason }: { hash: string; reason: string },
): Promise<DraftView> {
  await transact(ctx, async (ctx) => {
    const { user, draft } = await lockProposal(ctx, actor, id, hash);
    await ctx.db
      .update(taskDrafts)
      .set({ stage: "declined", reason, updatedAt: ctx.clock.now() })
      .where(eq(taskDrafts.id, id));
    await auditDraft(ctx, user, "proposal.declined", draft, { lab: draft.lab?.slug, reason });
    await notifyDecided(ctx, draft);
  });
  return getDraft(ctx, actor, id);
}
