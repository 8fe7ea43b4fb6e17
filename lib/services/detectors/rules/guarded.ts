import dockerignore from "@balena/dockerignore";
import type { TaskSpec } from "@/lib/contracts/task";
import { isSource } from "@/lib/formats/file-kinds";

const named = (words: string) => new RegExp(`(^|[/_.-])(${words})([/_.-]|$)`, "i");

const GRADER = named("grade|graders?|grading|verifier");
const EVALUATOR = named(
  "grade|graders?|grading|verifier|verify|eval|evaluate|evaluation|score|scorer|scoring",
);
const HELD_BACK = named("test|testing|holdout|heldout|eval|evaluation");
const DATA = /\.(csv|tsv|jsonl|parquet|arrow|np[yz]|h5|hdf5|pkl|pt|tfrecords?)$/i;

/**
 * Gives a test of whether the agent must leave a starting file alone. `graderHasIt` says that tests/ holds a copy of it.
 * A task's own list replaces the guesses from names, which are few, as many tasks ask for just such changes.
 */
export function guardOf(spec: TaskSpec): (path: string, graderHasIt: boolean) => boolean {
  if (spec.protected) {
    const globs = dockerignore({ ignorecase: false }).add(spec.protected);
    return (path) => globs.ignores(path);
  }
  return (path, graderHasIt) =>
    isSource(path)
      ? (graderHasIt && EVALUATOR.test(path)) || (spec.trustsLogs === true && GRADER.test(path))
      : spec.trustsLogs === true && DATA.test(path) && HELD_BACK.test(path);
}
