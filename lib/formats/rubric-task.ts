import { Refusal } from "@/lib/contracts/errors";
import {
  ADDENDUM_FILE,
  JUDGE_ADDENDUM_FILE,
  PAPER_FILE,
  RUBRIC_FILE,
  type RubricGrader,
} from "@/lib/contracts/graders/rubric";
import type { TaskSpec } from "@/lib/contracts/task";
import { countedPart } from "@/lib/scoring/rubric";
import type { RawResults } from "@/lib/scoring/types";
import { readRubric } from "./rubric";
import { decodeText } from "./text";

export const RUBRIC_TASK_FILES = [RUBRIC_FILE, PAPER_FILE, ADDENDUM_FILE, JUDGE_ADDENDUM_FILE];

const refuse = (message: string) => new Refusal("invalid", message);

/** What a task that is judged by a rubric needs. `read` gives a file of the task, or null if it has none. */
export async function readRubricTask(
  { subtasks }: Pick<TaskSpec, "subtasks">,
  { code_only }: Pick<RubricGrader, "code_only">,
  read: (name: string) => Promise<Uint8Array | null>,
) {
  const [only, ...others] = subtasks.flatMap(({ slug, metrics }) =>
    metrics.map((metric) => [slug, metric.slug] as const),
  );
  if (!only || others.length > 0)
    throw refuse("A rubric gives one score, so its task must have exactly one metric.");

  const textOf = async (name: string) => {
    const bytes = await read(name);
    return (bytes && decodeText(bytes, name).text.trim()) || null;
  };
  const [bytes, text] = [await read(RUBRIC_FILE), await textOf(PAPER_FILE)];
  if (!bytes) throw refuse(`The task has no ${RUBRIC_FILE}, the rubric that it is judged by.`);
  if (!text) throw refuse(`${PAPER_FILE}, the judge's copy of the paper, is missing or empty.`);
  const rubric = countedPart(readRubric(bytes, RUBRIC_FILE), code_only);
  if (!rubric) throw refuse(`${RUBRIC_FILE} has no "Code Development" leaf, and code_only counts no other.`);

  return {
    rubric,
    paper: { text, addendum: await textOf(ADDENDUM_FILE), judgeAddendum: await textOf(JUDGE_ADDENDUM_FILE) },
    resultsOf: (score: number): RawResults => ({ [only[0]]: { [only[1]]: score } }),
  };
}
