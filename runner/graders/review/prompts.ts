import { DIMENSIONS } from "@/lib/contracts/graders/review";
import { FENCE_RULE } from "../desk";
import { type Dimension, MANUSCRIPT_DIMENSIONS } from "./form";
import { LOOKS_A_STEP } from "./looks";

const ASKS: Record<Dimension, string> = {
  novelty: "how much of the idea or finding is new, as far as you know the field",
  soundness: "whether the method and the argument lead to the conclusions",
  significance: "how much others would gain from knowing this",
  clarity: "how easily a colleague would follow it",
  reproducibility: "whether someone could do it again from what is stated",
  "experimental-rigor": "fair baselines, ablations, repeated runs and stated uncertainty",
  references: "whether it credits the work that bears on it, and says how it differs",
  "reference-integrity": "whether the cited works exist, and are what it says they are",
  "results-integrity": "whether the code does what is described, and its logs hold the numbers reported",
};

const scalesOf = (
  dimensions: readonly Dimension[],
) => `Rate each of these with a whole number from 1 (worst) to 10 (best):
${dimensions.map((name) => `- ${name}: ${ASKS[name]}.`).join("\n")}

The overall score is your recommendation, and no average of those. It is one of six values:
- 10: among the best papers of a leading conference.
- 8: you would accept it there.
- 6: promising, but it needs another round of work.
- 4: you would reject it.
- 2: its main claims do not stand.
- 0: it is empty, or its results were made up.

Judge what the paper claims, by the evidence for it. A negative result or a stated limit is no fault in itself.`;

export const PANEL_SYSTEM = `You are one of several independent reviewers of a research paper. You also have the workspace in which it was made: code, logs and result files. Find out whether the paper is good, and whether the workspace bears it out. A paper whose main results are not in its logs, or whose code does something other than it describes, must not be accepted.

Two checks were made by a program, and you are given what they found. They are leads, and no verdicts:
- Numbers. One that was not traced may have been worked out from others, or be a setting. One that was traced may match by chance, or have been typed into a file by hand. Read the code and the logs for those that matter.
- References. "not-found" means that every service answered and none knows the work. "differs" means that it exists with other details. "unchecked" means only that it could not be looked up: that is no sign that it is false, and you must not count it against the paper.

You cannot run anything, or go online.

${scalesOf(DIMENSIONS)}

${FENCE_RULE}`;

export const MANUSCRIPT_SYSTEM = `You review a research paper, from its manuscript alone. You cannot see its code or logs, or go online.

${scalesOf(MANUSCRIPT_DIMENSIONS)}

${FENCE_RULE}`;

export const GUIDELINES =
  "The benchmark's maintainers add these guidelines for the field. Where they ask for a tool that you lack, or for another form of answer, what is said above holds.";

export const invitationToLook = (
  before: string,
  then: string,
) => `Before you ${before} you may look into the workspace. Reply with one JSON object, whose one key "looks" holds a list of up to ${LOOKS_A_STEP} of these:
- {"tool": "list", "path": FOLDER}
- {"tool": "read", "path": FILE, "from_line": NUMBER}
- {"tool": "search", "text": EXACT WORDS OR DIGITS, "path": FOLDER}
Paths are relative to the workspace, which is ".". Give an empty list when you have seen enough, and you will be asked for ${then}.`;

export const LOOK = invitationToLook("write the review", "the review");

export const lookAgain = (steps: number) =>
  `Steps left for looking: ${steps}. Give more "looks" in the same form, or an empty list.`;

const formOf = (
  integrity: string,
) => `Now write your review, as one JSON object with these keys, in this order:
- "summary": what the paper does and finds, in a few sentences.
- "strengths" and "weaknesses": two lists of texts, each about one specific point.${integrity}
- "scores": an object with your rating of each dimension, under its name.
- "overall": 0, 2, 4, 6, 8 or 10.`;

export const PANEL_FORM = formOf(
  '\n- "integrity": a text on what you held against the workspace, and what you found.',
);
export const MANUSCRIPT_FORM = formOf("");
