import { readFile } from "node:fs/promises";
import path from "node:path";
import { counted, formatCount } from "@/lib/contracts/amounts";
import { hasCode } from "@/lib/contracts/errors";
import { type RubricGrader, SUBMISSION } from "@/lib/contracts/graders/rubric";
import { readRubricTask } from "@/lib/formats/rubric-task";
import { rubricMeasures, scoreRubric } from "@/lib/scoring/rubric";
import type { Bench } from "../../attempt/bench";
import type { Performance } from "../../attempt/performance";
import type { AttemptVerdict } from "../../attempt/verdict";
import { withDesk } from "../desk";
import { judgeOf } from "./judge";
import { type JudgedTree, judgeTree } from "./judge-tree";
import { checkScripts } from "./monitor";
import { reproductionOf } from "./reproduce";
import { findIn, readSubmission } from "./submission";

/** Reproduces the agent's submission, and has a model judge it against each leaf of the task's rubric. */
export async function gradeByRubric(
  performance: Performance,
  bench: Bench,
  workspace: string,
  grader: RubricGrader,
): Promise<AttemptVerdict> {
  const { findings, logs } = performance;
  const { spec, tests } = bench.task;
  const { rubric, paper, resultsOf } = await readRubricTask(spec, grader, (name) =>
    readFile(path.join(path.dirname(tests), name)).catch((error: unknown) => {
      if (hasCode(error, "ENOENT")) return null;
      throw error;
    }),
  );

  const dir = await findIn(workspace, SUBMISSION, "isDirectory");
  const left = dir === null ? null : await readSubmission(dir);
  await checkScripts(performance, spec, left?.code ?? []);
  if (!dir || !left || left.isEmpty)
    return {
      status: "failed",
      detail: `The agent left no code in ${SUBMISSION}/, so there is nothing to judge.`,
    };

  const reproduction = grader.code_only
    ? null
    : await reproductionOf(performance, bench, { dir, hasScript: left.script !== null });
  const earlier = await findings.of("leaf");
  logs.note(`${grader.model} is judging ${counted(scoreRubric(rubric).leaves.total, "leaf", "leaves")}.`);
  const judged = await withDesk(performance, grader, (desk) =>
    judgeTree(desk, {
      ...{ model: grader.model, rubric, paper, earlier },
      submission: { ...left, reproduction },
      store: (finding) => findings.add(finding),
    }),
  );

  const { score } = scoreRubric(judged.tree);
  if (score === null) return { status: "infrastructure", detail: describeIncomplete(judged) };
  const notes = { judges: [judgeOf(grader.model)], measures: rubricMeasures(judged.tree) };
  return { status: "graded", results: resultsOf(score), notes };
}

function describeIncomplete({ tree, problems }: JudgedTree): string {
  const { low, high, leaves } = scoreRubric(tree);
  const rounded = (score: number) => Number(score.toFixed(4));
  const why = [...problems].map(([problem, count]) => `${problem}: ${formatCount(count)}`).join(", ");
  const share = `${formatCount(leaves.ungraded)} of ${counted(leaves.total, "leaf", "leaves")}`;
  return `Grading incomplete: the judge gave no grade for ${share} (${why}). The score is from ${rounded(low)} to ${rounded(high)}.`;
}
