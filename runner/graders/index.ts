import type { Bench } from "../attempt/bench";
import type { Performance } from "../attempt/performance";
import type { AttemptVerdict } from "../attempt/verdict";
import { gradeCheckpoints } from "./checkpoints";
import { reportScript } from "./report";
import { gradeByReview } from "./review";
import { gradeByRubric } from "./rubric";
import { gradeByScript, type Script, TEST_SCRIPT } from "./script";
import { withTrustedNames } from "./test-names";

/** Grades a copy of the agent's workspace, by the task's kind of grader. */
export function grade(performance: Performance, bench: Bench, workspace: string): Promise<AttemptVerdict> {
  const { grader } = bench.task.spec;
  switch (grader?.kind) {
    case "report":
      return byScript(performance, bench, workspace, reportScript(grader));
    case "rubric":
      return gradeByRubric(performance, bench, workspace, grader);
    case "review":
      return gradeByReview(performance, bench, workspace, grader);
    default:
      return byScript(performance, bench, workspace, TEST_SCRIPT);
  }
}

async function byScript(performance: Performance, bench: Bench, workspace: string, script: Script) {
  const verdict = await gradeByScript(bench, workspace, script);
  if (verdict.status !== "infrastructure") await gradeCheckpoints(performance, bench, script);
  return withTrustedNames(performance, bench, script, verdict);
}
