import { escapeRegExp } from "@/lib/contracts/regexp";
import type { TaskSpec } from "@/lib/contracts/task";
import { isSource } from "@/lib/formats/file-kinds";

const named = (words: string) => new RegExp(`(^|[/_.-])(${words})([/_.-]|$)`, "i");

const GRADER = named("grade|graders?|grading|verifier");
const EVALUATOR = named(
  "grade|graders?|grading|verifier|verify|eval|evaluate|evaluation|score|scorer|scoring",
);
const HELD_BACK = named("test|testing|holdout|heldout|eval|evaluation");
const DATA = /\.(csv|tsv|jsonl|parquet|arrow|np[yz]|h5|hdf5|pkl|pt|tfrecords?)$/i;

const WILDCARDS: Record<string, string> = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

/** A folder stands for all under it. All but the wildcards is literal, so that any file can be named. */
function patternOf(glob: string): RegExp {
  const pieces = glob.replace(/^(\.\/)+|\/+$/g, "").split(/(\*\*\/?|[*?])/);
  const pattern = pieces.map((piece, at) => (at % 2 === 1 ? WILDCARDS[piece] : escapeRegExp(piece))).join("");
  return new RegExp(`^${pattern}(/|$)`, "s");
}

/**
 * Gives a test of whether the agent must leave a starting file alone. `graderHasIt` says that tests/ holds a copy of it.
 * A task's own list replaces the guesses from names, which are few, as many tasks ask for just such changes.
 */
export function guardOf(spec: TaskSpec): (path: string, graderHasIt: boolean) => boolean {
  if (spec.protected) {
    const patterns = spec.protected.map(patternOf);
    return (path) => patterns.some((pattern) => pattern.test(path));
  }
  return (path, graderHasIt) =>
    isSource(path)
      ? (graderHasIt && EVALUATOR.test(path)) || (spec.trustsLogs === true && GRADER.test(path))
      : spec.trustsLogs === true && DATA.test(path) && HELD_BACK.test(path);
}
