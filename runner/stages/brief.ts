import { counted } from "@/lib/contracts/amounts";
import type { StageTurn } from "@/lib/contracts/graders/review";
import { VERDICT_FILE } from "./outcome";
import type { StagePlan } from "./plan";

const listed = (names: readonly string[]) => names.map((name) => `\`${name}\``).join(", ");

const timeOf = (seconds: number) =>
  seconds < 300 ? counted(Math.floor(seconds), "second") : counted(Math.floor(seconds / 60), "minute");

/** Such as "Stage 2 of 3, Experiments: self-review 1". */
export function turnTitle(plan: StagePlan, turn: StageTurn): string {
  const stage = plan.stageOf(turn);
  const title = `Stage ${plan.stages.indexOf(stage) + 1} of ${plan.stages.length}, ${stage.title}`;
  if (turn.step === "self-review") return `${title}: self-review ${turn.round}`;
  return turn.round > 1 ? `${title}: revision ${turn.round - 1}` : title;
}

/** What follows the task's instruction in the last of these turns. */
export function briefFor(plan: StagePlan, turns: readonly StageTurn[], timeSec: number): string {
  const turn = turns.at(-1)!;
  const paragraphs = turn.step === "work" ? work(plan, turn, turns.at(-2)) : selfReview(plan, turn);
  const limit = `This turn is stopped after ${timeOf(timeSec)}. Time that it does not use is kept for later turns. All turns share one budget for model calls, and the run ends when that is spent.`;
  return (
    ["", `# Now: ${turnTitle(plan, turn)}`, ...paragraphs, limit]
      .filter((text) => text !== false)
      .join("\n\n") + "\n"
  );
}

function work(plan: StagePlan, turn: StageTurn, before: StageTurn | undefined): (string | false)[] {
  const { instruction, leaves } = plan.stageOf(turn);
  return [
    `The work goes in stages: ${plan.stages.map(({ title }) => title).join(", then ")}. You are started afresh for each turn, and only the workspace carries over, so read what it holds and write down there what a later turn must know. Do this stage alone. Finishing ends this turn, and the next one then begins.`,
    instruction.trim(),
    leaves.length > 0 && `This stage must leave in the workspace: ${listed(leaves)}.`,
    before !== undefined && turn.round > 1 && whyReturned(before),
  ];
}

function whyReturned({ missing, score, feedback }: StageTurn): string {
  if (missing.length > 0) return `The work was sent back, as these are missing or empty: ${listed(missing)}.`;
  const quoted = feedback.replace(/^/gm, "> ");
  return `Your own review gave the work ${score} out of 10, and sent it back. Improve what is in the workspace. The review said:\n\n${quoted}`;
}

function selfReview(plan: StagePlan, turn: StageTurn): (string | false)[] {
  const { instruction, self_review } = plan.stageOf(turn);
  return [
    "In this turn you do not work on the task. You review what an earlier turn left in the workspace, which is read-only for now. That turn was asked for this:",
    instruction.trim().replace(/^/gm, "> "),
    `Judge it as a demanding outsider would, by these criteria:\n\n${self_review?.criteria.trim()}`,
    `Write your verdict to the file \`$ASSAY_LOGS/${VERDICT_FILE}\` (ASSAY_LOGS is an environment variable), then finish. It is one JSON object: \`score\` is a number from 0 to 10, and \`feedback\` is a text that says exactly what to change. Below ${self_review?.pass} the work is sent back with your feedback. The score is no part of the run's grade.`,
  ];
}
