import { formatScore, formatUsd, NONE } from "@/lib/boards/format";
import type { RunView } from "@/lib/contracts/api/runs";
import { promptTokens, toNanoUsd } from "@/lib/contracts/models";
import { isCounted } from "@/lib/contracts/status";
import { TERMS } from "../board/glossary";
import { Figure, Figures } from "../ui/figures";
import { formatDuration, formatShare } from "../ui/format";
import { Meter } from "../ui/meter";
import { Term } from "../ui/term";
import { formatCost, formatTokens } from "./amounts";

const TIME =
  "How long the agent has worked, against its limit. Queueing, set-up, pauses and grading do not count.";
const COST =
  "What its model calls through the gateway cost, over all its attempts, at the prices of the day it was submitted.";

function Against({ used, limit, words }: { used: number | null; limit: number; words: string }) {
  return (
    <>
      of {words}
      {used !== null && limit > 0 && <Meter share={Math.min(used / limit, 1)} className="mt-1 sm:w-28" />}
    </>
  );
}

function basisOfScore({ score, baselineScore, unit, status, grading: { kind } }: RunView): string | null {
  if (score === null) return isCounted(status) ? "counts as missing" : null;
  const notes = [
    baselineScore !== null && `baseline ${formatScore(baselineScore, unit)}`,
    (kind === "rubric" || kind === "review") && "judged by models",
  ];
  return notes.filter(Boolean).join(", ") || null;
}

/** With one sub-task, the same figure means two things, by whether the grader listed its tests. */
function basisOfCompletion({ completion, subtasks, grading: { kind, tests } }: RunView): string | null {
  if (completion === null || kind !== "script" || subtasks.length > 1) return null;
  if (tests) return tests.length > 0 ? "share of tests passed" : "no test ran";
  return completion === 1 ? "a valid result, good or bad" : null;
}

export function RunFigures({ run }: { run: RunView }) {
  const { limits, usedSec, spending } = run;
  const spent = spending && spending.costNanoUsd + spending.unreportedNanoUsd + spending.earlierNanoUsd;
  const atMost = spending && (spending.estimatedCalls > 0 || spending.unreportedNanoUsd > 0);
  return (
    <div className="*:grid-cols-2">
      <Figures>
        <Figure name={<Term means={TERMS.primary}>Score</Term>} note={basisOfScore(run)}>
          {formatScore(run.score, run.unit)}
        </Figure>
        <Figure name={<Term means={TERMS.completion}>Completion</Term>} note={basisOfCompletion(run)}>
          {formatShare(run.completion)}
        </Figure>
        <Figure
          name={<Term means={TIME}>Time</Term>}
          note={
            <Against used={usedSec} limit={limits.timeSec} words={formatDuration(limits.timeSec * 1000)} />
          }
        >
          {usedSec === null ? NONE : formatDuration(usedSec * 1000)}
        </Figure>
        <Figure
          name={
            <Term means={COST}>
              {run.maySpendOutside && spending ? "Metered cost" : atMost ? "Cost, at most" : "Cost"}
            </Term>
          }
          note={
            spending ? (
              <Against used={spent} limit={toNanoUsd(limits.budgetUsd)} words={formatUsd(limits.budgetUsd)} />
            ) : (
              "not metered"
            )
          }
        >
          {spent === null ? NONE : formatCost(spent)}
        </Figure>
        {spending && (
          <Figure name="Tokens" note={`${formatTokens(spending.tokens.output)} of them output`}>
            {formatTokens(promptTokens(spending.tokens) + spending.tokens.output)}
          </Figure>
        )}
      </Figures>
    </div>
  );
}
