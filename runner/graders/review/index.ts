import path from "node:path";
import { counted } from "@/lib/contracts/amounts";
import { GUIDELINES_FILE, type ReviewGrader } from "@/lib/contracts/graders/review";
import { quote } from "@/lib/formats/wording";
import type { Bench } from "../../attempt/bench";
import type { Performance } from "../../attempt/performance";
import type { AttemptVerdict } from "../../attempt/verdict";
import { AgentFolder } from "../../files/folder-view";
import { withDesk } from "../desk";
import { traceNumbers } from "../numbers";
import { checkReferences } from "../references";
import { fills, findingOf, placesOf, scoreReviews } from "./panel";
import { findPaper, type Paper } from "./paper";
import { review } from "./reviewer";

const MAX_GUIDELINES_BYTES = 64 * 1024;

export async function gradeByReview(
  performance: Performance,
  { task }: Bench,
  workspace: string,
  grader: ReviewGrader,
): Promise<AttemptVerdict> {
  const { findings, logs, signal } = performance;
  const paper = await findPaper(workspace, grader.paper, signal);
  if (!paper) {
    const detail = `There is no paper to review: no text could be read from ${grader.paper.map(quote).join(" or ")}.`;
    return { status: "failed", detail };
  }

  const tests = await AgentFolder.of(task.tests);
  const guidelines = (await tests.readText(path.basename(GUIDELINES_FILE), MAX_GUIDELINES_BYTES)) ?? "";
  const wording = { guidelines, steps: grader.steps };
  const places = placesOf(grader, wording);
  const reviews = await findings.of("review");
  const open = () => places.filter((place) => !fills(place, reviews.get(place.key)));

  if (open().length > 0) {
    const checks = await check(performance, paper, workspace, { again: open().length === places.length });
    const topic = [task.spec.title, task.spec.summary].filter(Boolean).join(". ");
    const dossier = {
      ...wording,
      ...checks,
      topic,
      paper: paper.finding,
      view: await AgentFolder.of(workspace),
    };
    logs.note(`Asking for ${counted(open().length, "review")} of ${paper.finding.source}.`, "grader");
    await withDesk(performance, grader, async (desk) => {
      // One that throws must not close the desk on the others, whose answers are paid for.
      const outcomes = await Promise.allSettled(
        open().map(async (place) => {
          const finding = findingOf(place, await review(desk, place, dossier));
          await findings.add(finding);
          reviews.set(place.key, finding);
          const said = finding.problem ? `no review. ${finding.summary}` : `${finding.overall} out of 10.`;
          logs.note(`The model ${place.model}, as ${place.judge.role}, gave ${said}`, "grader");
        }),
      );
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    });
  }

  const lacking = open().map(({ key, judge }) => `${judge.role} (${reviews.get(key)?.problem})`);
  if (lacking.length > 0) {
    const why = reviews.get(open()[0]!.key)?.summary;
    return {
      status: "infrastructure",
      detail: `Grading incomplete: there is no review from ${lacking.join(", ")}. ${why}`,
    };
  }
  const { score, measures } = scoreReviews(places.map(({ key }) => reviews.get(key)!));
  const { slug, metrics } = task.spec.subtasks[0]!;
  const notes = { measures, judges: places.map(({ judge }) => judge) };
  return { status: "graded", results: { [slug]: { [metrics[0]!.slug]: score } }, notes };
}

/** Once a review rests on these, the rest of the panel is shown the same, whatever the look-ups would say now. */
async function check(
  performance: Performance,
  { finding: paper, files }: Paper,
  workspace: string,
  { again }: { again: boolean },
) {
  const { findings, settings, clock, signal } = performance;
  if (!again) {
    const [numbers, references] = [
      (await findings.of("numbers")).get(""),
      (await findings.of("references")).get(""),
    ];
    if (numbers && references) return { numbers, references };
  }
  await findings.add(paper);
  const numbers = await traceNumbers({ paper, workspace, exclude: files, signal });
  await findings.add(numbers);
  const references = await checkReferences({ paper, workspace, settings, clock, signal });
  await findings.add(references);
  return { numbers, references };
}
