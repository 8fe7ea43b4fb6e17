import { and, eq } from "drizzle-orm";
import type { AuditRequest, PaperView, ReviewView } from "@/lib/contracts/api/papers";
import { meanOverall, type ImportedReview } from "@/lib/contracts/papers";
import { outsidePapers, outsideRuns, tasks } from "@/lib/db";
import { isMaintainer, notFound, requireMaintainer, type Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { openEntry } from "../entries/access";
import { requireDisclosed } from "../integrity/held-out";
import { auditsOf, recordAudit } from "./audits";
import { verdictOn } from "./verdict";

/** An entry's id, a task's slug, and what the run's source calls it. */
interface Place {
  id: string;
  task: string;
  run: string;
}

async function openPaper(ctx: Context, actor: Actor, { id, task, run }: Place) {
  const opened = await openEntry(ctx, actor, id);
  if (!opened.canManage) await requireDisclosed(ctx, opened.entry.benchmarkId, task, "the paper");
  const [found] = await ctx.db
    .select({ outsideRunId: outsideRuns.id, paper: outsidePapers.paper })
    .from(outsidePapers)
    .innerJoin(outsideRuns, eq(outsideRuns.id, outsidePapers.outsideRunId))
    .innerJoin(tasks, eq(tasks.id, outsideRuns.taskId))
    .where(and(eq(outsideRuns.entryId, id), eq(tasks.slug, task), eq(outsideRuns.key, run)));
  if (!found) throw notFound("paper");
  return { ...opened, paper: found.paper, audited: { entryId: id, outsideRunId: found.outsideRunId } };
}

const describeReview = (review: ImportedReview): ReviewView => ({
  ...review,
  ...{ model: null, prompt: null, files: null, partial: false },
  problem: review.overall === null ? "absent" : null,
});

export async function getImportedPaper(ctx: Context, actor: Actor, place: Place): Promise<PaperView> {
  const { entry, benchmarkSlug, paper, audited, canManage } = await openPaper(ctx, actor, place);
  const { slug, name, edition } = await loadBenchmark(ctx, benchmarkSlug);
  const { title, format, text, reviews, outsideReview } = paper;
  const task = edition.tasks.find((task) => task.slug === place.task);
  return {
    benchmark: { slug, name },
    task: { slug: place.task, title: task?.spec.title ?? place.task },
    entry: { id: entry.id, name: entry.name },
    run: { id: null, name: place.run },
    paper: { title, format, text, notices: [], pdf: null },
    reviews: reviews.map(describeReview),
    ...verdictOn(meanOverall(reviews)),
    outsideReview: outsideReview && describeReview(outsideReview),
    ...{ manuscriptReview: null, numbers: null, references: null },
    audits: await auditsOf(ctx, audited, canManage),
    canAudit: isMaintainer(actor),
  };
}

export async function auditImportedPaper(ctx: Context, actor: Actor, place: Place, request: AuditRequest) {
  const by = requireMaintainer(actor);
  return recordAudit(ctx, by, (await openPaper(ctx, actor, place)).audited, request);
}
