import path from "node:path";
import { WORDING } from "../wording";

const SAMPLE = path.join(import.meta.dirname, "../../../../examples/benchmarks/rubric");
export const SAMPLE_TASK = path.join(SAMPLE, "tasks/running-variance");

export const decision = (met: boolean, evidence: { file: string; quote: string }[] = []) =>
  JSON.stringify({ reason: met ? "It is there." : "It is missing.", evidence, met });

/** All the text of a question to a desk, or of a request that a scripted provider saw. */
export const promptOf = (asked) =>
  (asked.turns ?? asked.body.messages ?? asked.body.input)
    .map(
      ({ text, content }) =>
        text ?? (Array.isArray(content) ? content.map((part) => part.text).join("\n") : content),
    )
    .join("\n");

export const requirementOf = (asked) =>
  promptOf(asked).split(`${WORDING.requirement}\n`).at(-1).split("\n")[0];

export const isChoosing = (asked) => promptOf(asked).endsWith(WORDING.choose);

export const leaf = (requirements: string, task_category = "Code Development", weight = 1) => ({
  ...{ id: "same", requirements, task_category, weight },
  sub_tasks: [],
});

export const branch = (requirements: string, sub_tasks: object[], weight = 1) => ({
  id: "same",
  requirements,
  weight,
  sub_tasks,
});
