import type { AuditRequest, PaperView, ReviewView } from "@/lib/contracts/api/papers";
import { Refusal } from "@/lib/contracts/errors";
import { MANUSCRIPT_KEY, type ReviewFinding } from "@/lib/contracts/graders/review";
import { meanOverall } from "@/lib/contracts/papers";
import { isMaintainer, requireMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { findingsOf } from "../findings/read";
import { requireDisclosed } from "../integrity/held-out";
import { openRun } from "../runs/access";
import { auditsOf, recordAudit } from "./audits";
import { verdictOn } from "./verdict";

async function openPaper(ctx: Context, actor: Actor, id: string) {
  const opened = await openRun(ctx, actor, id);
  const { grader } = opened.task.spec;
  if (grader?.kind !== "review")
    throw new Refusal("not-found", "This run has no paper: its task is not graded by review.");
  if (!opened.canManage) await requireDisclosed(ctx, opened.entry.benchmarkId, opened.task.slug, "the paper");
  const [paper] = await findingsOf(ctx, opened.run.gradedAs, "paper");
  return { ...opened, grader, paper, audited: { entryId: opened.entry.id, runId: id } };
}

/** What names or is a file of the workspace stays with those who may read the workspace. */
export async function getRunPaper(ctx: Context, actor: Actor, id: string): Promise<PaperView> {
  const { benchmark, entry, task, run, grader, paper, audited, canManage } = await openPaper(ctx, actor, id);
  const found = new Map(
    (await findingsOf(ctx, run.gradedAs, "review")).map((review) => [review.key, review]),
  );
  const [numbers] = await findingsOf(ctx, run.gradedAs, "numbers");
  const [references] = await findingsOf(ctx, run.gradedAs, "references");

  const view = (reviewer: string, model: string, key: string) =>
    describeReview(reviewer, model, found.get(key), canManage);
  const reviews = grader.reviewers.map((model, at) => view(`Reviewer ${at + 1}`, model, String(at + 1)));
  const alone = grader.manuscript_reviewer;
  return {
    benchmark,
    task: { slug: task.slug, title: task.spec.title },
    entry: { id: entry.id, name: entry.name },
    run: { id, name: String(run.number) },
    paper: paper
      ? {
          ...{ title: paper.title, format: paper.format, text: paper.text },
          ...{ notices: paper.notices ?? [], pdf: canManage ? paper.pdf : null },
        }
      : null,
    reviews,
    // Reviewers differ so much in severity that the mean of some of them is another measure.
    ...verdictOn(reviews.every(({ overall }) => overall !== null) ? meanOverall(reviews) : null),
    manuscriptReview: alone ? view("Manuscript reviewer", alone, MANUSCRIPT_KEY) : null,
    outsideReview: null,
    numbers: numbers
      ? {
          ...{
            total: numbers.total,
            traced: numbers.traced,
            byChance: numbers.byChance,
            searched: numbers.searched,
          },
          numbers: numbers.numbers.map((number) => ({
            ...number,
            traced: number.found !== null,
            found: canManage ? number.found : null,
          })),
        }
      : null,
    references: references ? { total: references.total, references: references.references } : null,
    audits: await auditsOf(ctx, audited, canManage),
    canAudit: paper !== undefined && isMaintainer(actor),
  };
}

function describeReview(
  reviewer: string,
  model: string,
  found: ReviewFinding | undefined,
  canManage: boolean,
): ReviewView {
  const blank = {
    dimensions: {},
    summary: "",
    strengths: [],
    weaknesses: [],
    sections: [],
    files: null,
    partial: false,
  };
  if (!found) return { ...blank, reviewer, model, prompt: null, overall: null, problem: "absent" };
  const { judge, overall, problem, dimensions, summary, strengths, weaknesses, integrity, files } = found;
  const who = { reviewer, model: judge.model, prompt: judge.prompt, overall };
  // The summary is then the fault's detail, which may quote the provider.
  if (overall === null)
    return { ...blank, ...who, problem: problem ?? "absent", summary: canManage ? summary : "" };
  return {
    ...{ ...who, problem: null, dimensions, summary, strengths, weaknesses },
    sections: integrity ? [{ title: "Check against the workspace", text: integrity }] : [],
    partial: found.partial ?? false,
    files: canManage ? files : null,
  };
}

export async function auditRunPaper(ctx: Context, actor: Actor, id: string, request: AuditRequest) {
  const by = requireMaintainer(actor);
  const { paper, audited } = await openPaper(ctx, actor, id);
  if (!paper)
    throw new Refusal("conflict", "Grading has found no paper in this run, so there is none to audit.");
  return recordAudit(ctx, by, audited, request);
}
