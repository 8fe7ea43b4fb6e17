import type { Bench } from "../attempt/bench";
import type { Performance } from "../attempt/performance";
import type { Verdict } from "../attempt/verdict";
import { reportScript } from "./report";
import { gradeByScript } from "./script";

/** Grades a copy of the agent's workspace, by the task's kind of grader. */
export function grade(performance: Performance, bench: Bench, workspace: string): Promise<Verdict> {
  const { grader } = bench.task.spec;
  switch (grader?.kind) {
    case "report":
      return gradeByScript(bench, workspace, reportScript(grader));
    default:
      return gradeByScript(bench, workspace);
  }
}
