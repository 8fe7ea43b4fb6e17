import { Refusal } from "@/lib/contracts/errors";
import {
  JUDGE_ADDENDUM_FILE,
  PAPER_FOLDER,
  RUBRIC_FILE,
  type RubricGrader,
} from "@/lib/contracts/graders/rubric";
import type { TaskSpec } from "@/lib/contracts/task";
import { countedPart } from "@/lib/scoring/rubric";
import type { RawResults } from "@/lib/scoring/types";
import { readRubric } from "./rubric";
import { decodeText } from "./text";

const refuse = (message: string) => new Refusal("invalid", message);

export const rubricResults = ({ subtasks }: Pick<TaskSpec, "subtasks">, score: number): RawResults =>
  Object.fromEntries(subtasks.map(({ slug, metrics }) => [slug, { [metrics[0]!.slug]: score }]));

/** What a task that is judged by a rubric needs. `read` gives a file of the task, or null if it has none. */
export async function readRubricTask(
  { subtasks }: Pick<TaskSpec, "subtasks">,
  { code_only }: Pick<RubricGrader, "code_only">,
  read: (name: string) => Promise<Uint8Array | null>,
) {
  const textOf = async (name: string) => {
    const bytes = await read(name);
    return (bytes && decodeText(bytes, name).text.trim()) || null;
  };
  const ofPaper = async (name: string) =>
    (await textOf(`tests/${name}`)) ?? textOf(`${PAPER_FOLDER}/${name}`);
  const [bytes, text] = [await read(RUBRIC_FILE), await ofPaper("paper.md")];
  if (!bytes) throw refuse(`The task has no ${RUBRIC_FILE}, the rubric that it is judged by.`);
  if (!text) throw refuse(`The task has no paper for its judge to read. Put it in ${PAPER_FOLDER}/paper.md.`);
  const rubric = countedPart(readRubric(bytes, RUBRIC_FILE), code_only);
  if (!rubric) throw refuse(`${RUBRIC_FILE} has no "Code Development" leaf, and code_only counts no other.`);

  return {
    rubric,
    paper: { text, addendum: await ofPaper("addendum.md"), judgeAddendum: await textOf(JUDGE_ADDENDUM_FILE) },
    resultsOf: (score: number) => rubricResults({ subtasks }, score),
  };
}
