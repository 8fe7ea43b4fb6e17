import { createReadStream } from "node:fs";
import { and, eq } from "drizzle-orm";
import type { DraftEdit, NewDraft, SavedDraft } from "@/lib/contracts/api/drafts";
import { TASK_LIMITS, type BundleLimits } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { only, taskDrafts } from "@/lib/db";
import { freezeFiles, type FrozenBundle } from "@/lib/formats/bundle";
import { templateFiles } from "@/lib/formats/task-template";
import { requireMaintainer, type Actor, type UserActor } from "../actor";
import { loadBenchmark, type Benchmark } from "../benchmarks/load";
import { openBundle } from "../bundles";
import type { Context } from "../context";
import { auditDraft, selectDrafts, takeTurn, unpublished } from "./access";
import { edited, freezing, saveContent, uploaded } from "./content";
import { getDraft } from "./get";
import { lastPublished, pinnedHash } from "./versions";

export async function refuseSecondDraft(ctx: Context, benchmarkId: string, slug: string): Promise<void> {
  const named = and(eq(taskDrafts.benchmarkId, benchmarkId), eq(taskDrafts.slug, slug));
  const [open] = await selectDrafts(ctx, and(named, eq(taskDrafts.stage, "draft"), unpublished()));
  if (!open) return;
  throw new Refusal(
    "conflict",
    `The task "${slug}" already has a draft. Edit that one, or discard it: ${ctx.policy.publicUrl}/maintainers/tasks/${open.id}`,
  );
}

export async function fromTemplate(
  ctx: Context,
  benchmark: Benchmark,
  { task, ...edits }: Pick<DraftEdit, "files" | "details"> & { task: string },
  limits: BundleLimits,
): Promise<FrozenBundle> {
  if (pinnedHash(benchmark, task))
    throw new Refusal("conflict", `${benchmark.name} already has a task "${task}". Choose another slug.`);
  const template = await freezeFiles(templateFiles(edits.details.title ?? task), freezing(ctx, limits));
  try {
    return await edited(ctx, createReadStream(template.archivePath), task, edits, limits);
  } finally {
    await template.dispose();
  }
}

async function fromPublished(ctx: Context, benchmark: Benchmark, request: NewDraft): Promise<FrozenBundle> {
  const { task } = request;
  const version = await lastPublished(ctx, benchmark.id, task);
  if (!version) throw new Refusal("not-found", `${benchmark.name} has never had a task "${task}".`);
  if (!version.runnable)
    throw new Refusal(
      "conflict",
      `The portal has no files of "${task}", only a description. Upload its folder.`,
    );
  return edited(ctx, (await openBundle(ctx, version.hash)).stream, task, request, TASK_LIMITS);
}

async function start(
  ctx: Context,
  user: UserActor,
  { task: slug, from, ...request }: { benchmark: string; task: string; from: string },
  freeze: (benchmark: Benchmark) => Promise<FrozenBundle>,
): Promise<SavedDraft> {
  const benchmark = await loadBenchmark(ctx, request.benchmark);
  await refuseSecondDraft(ctx, benchmark.id, slug);
  const bundle = await freeze(benchmark);
  const id = await saveContent(ctx, slug, bundle, async (ctx, content) => {
    await takeTurn(ctx, benchmark.id);
    await refuseSecondDraft(ctx, benchmark.id, slug);
    const row = { benchmarkId: benchmark.id, slug, basedOn: pinnedHash(benchmark, slug) };
    const { id } = only(
      await ctx.db
        .insert(taskDrafts)
        .values({ ...row, ...content, stage: "draft", createdAt: content.updatedAt })
        .returning({ id: taskDrafts.id }),
    );
    await auditDraft(ctx, user, "draft.created", { id, benchmark, slug, ...content }, { from });
    return id;
  });
  return { ...(await getDraft(ctx, user, id)), notices: bundle.notices };
}

export function createDraft(ctx: Context, actor: Actor, request: NewDraft): Promise<SavedDraft> {
  return start(ctx, requireMaintainer(actor), request, (benchmark) =>
    request.from === "published"
      ? fromPublished(ctx, benchmark, request)
      : fromTemplate(ctx, benchmark, request, TASK_LIMITS),
  );
}

export function uploadDraft(
  ctx: Context,
  actor: Actor,
  target: { benchmark: string; task: string },
  archive: AsyncIterable<Uint8Array>,
): Promise<SavedDraft> {
  return start(ctx, requireMaintainer(actor), { ...target, from: "upload" }, () =>
    uploaded(ctx, archive, TASK_LIMITS),
  );
}
