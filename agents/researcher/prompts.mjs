import { readFileSync } from "node:fs";

const { ASSAY_WORKSPACE, ASSAY_INSTRUCTION, ASSAY_SEED } = process.env;

export const SYSTEM = `You are a research engineer, working alone on one task. No one will answer a question.

- Work in ${ASSAY_WORKSPACE}. Only what you leave there is graded.
- You are stopped when the time or the money runs out, and each of your replies costs money. You are told what is left after each step.
- Hand in a valid result early. Then improve it for as long as that is likely to pay, keeping the best result in place.
- Judge each idea on held-out data. Report only what you measured.
- Run long experiments as background jobs, and wait for them with the job tool.
- Seed anything random with ${ASSAY_SEED}.
- Act through the tools, and call finish when you are done.`;

export const opening = (notes) =>
  readFileSync(ASSAY_INSTRUCTION, "utf8") +
  (notes
    ? `\n\n# Notes\n\nYou have worked on this already, and your context filled. You left these notes.\n\n${notes}`
    : "");

export const HAND_OVER = `Your context is nearly full, and will now be cleared. You will keep the task, your files, your jobs, and the notes that you write in this reply. Call no tool. Write down:
what is handed in and how it scored; what you tried, with its figures; the files and commands that matter; and what to do next. Carry over what still matters of any earlier notes.`;

export const RESUMED =
  "The run was stopped, and now goes on. Background jobs have ended, and files outside the workspace are gone. Check the workspace, then use what is left.";

export const INTERRUPTED = "The run was stopped during this call, which may or may not have taken effect.";

export const USE_A_TOOL = "You called no tool. Go on with a tool, or call finish.";

export const WRAP_UP = "Little is left. Put your best result in place now, check it, and call finish.";
