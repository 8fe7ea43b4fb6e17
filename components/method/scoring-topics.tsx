import { formatScore } from "@/lib/boards/format";
import { DEFAULT_CAP, floorOf, normalize, scoreRun } from "@/lib/scoring";
import { COMPLETION_BY_TESTS } from "../board/glossary";
import { formatRaw, formatShare } from "../ui/format";
import { ACCURACY, AGENTS, exampleBoard, LARGER_RUN, LARGER_TASK, LOSS, RULES, TASKS } from "./example";
import { WorkedTable, Worked, type MethodTopic } from "./topic";

function Example() {
  const raw = (values: (number | null)[]) => values.map((value) => value ?? "failed").join(", ");
  return (
    <>
      <p>
        The agents and results on this page are made up for illustration. Everything derived from them is
        computed, as the page is drawn, by the code that scores the real boards.
      </p>
      <Worked>
        <p>
          Each agent makes {AGENTS[0]!.runs[0]!.length} runs on each of {TASKS.length} tasks, and a grader
          measures accuracy. On every task, the method handed to the agent (the <em>baseline</em>) gets{" "}
          {ACCURACY.baseline}, and the result to match (the <em>reference</em>) is {ACCURACY.reference}.
        </p>
        <WorkedTable
          label="The example’s raw results"
          heads={["Task", ...AGENTS.map(({ name }) => name)]}
          rows={TASKS.map(({ slug }, task) => [slug, ...AGENTS.map(({ runs }) => raw(runs[task]!))])}
        />
      </Worked>
    </>
  );
}

function Normalization() {
  const measured = [
    { metric: ACCURACY, raw: LARGER_RUN.first.accuracy },
    { metric: LOSS, raw: LARGER_RUN.first.loss },
  ];
  return (
    <>
      <p>
        An accuracy and a loss cannot be averaged until they share a scale. Each benchmark picks one of three.{" "}
        <strong>Ratio</strong> divides the raw value by the reference, so 1 matches it; where lower is better
        the division is turned over and capped, at {DEFAULT_CAP} unless the task says otherwise.{" "}
        <strong>Gap</strong> asks how much of the way from baseline to reference the run went: 0 is the
        baseline and 1 the reference. <strong>None</strong> keeps the raw value.
      </p>
      <Worked>
        <WorkedTable
          label="Two metrics, normalized"
          heads={["Metric", "Raw", "Baseline", "Reference", "Ratio", "Gap"]}
          rows={measured.map(({ metric, raw }) => [
            `${metric.slug} (${metric.direction} is better)`,
            ...[raw, metric.baseline, metric.reference].map(formatRaw),
            ...(["ratio", "gap"] as const).map((scale) => formatScore(normalize(raw, metric, scale))),
          ])}
        />
      </Worked>
    </>
  );
}

function Floor() {
  const accuracy = AGENTS[0]!.runs[3]![0]!;
  const floored = { normalization: "gap", floor: floorOf(RULES) } as const;
  return (
    <>
      <p>
        The floor is the least that a metric can score, and it is what a missing result gets. So crashing
        never pays better than trying. A ratio’s floor is 0. A board that mixes negative scores with missing
        results must set one, or it is refused.
      </p>
      <Worked>
        <p>
          As a gap, an accuracy of {accuracy} is {formatScore(normalize(accuracy, ACCURACY, "gap"))}. With a
          floor of {floored.floor} it scores{" "}
          {formatScore(scoreRun(TASKS[0]!, { main: { accuracy } }, floored).score)}, and a failed run scores{" "}
          {formatScore(scoreRun(TASKS[0]!, null, floored).score)} too.
        </p>
      </Worked>
    </>
  );
}

function RunScore() {
  const run = scoreRun(LARGER_TASK, LARGER_RUN, RULES);
  return (
    <>
      <p>
        A sub-task scores the mean of its metrics, and a run scores the mean of its primary sub-tasks. A run
        that failed or was disqualified counts, as a missing result. One lost to the portal’s own fault is
        left out and tried again.
      </p>
      <Worked>
        <WorkedTable
          label="One run, by sub-task"
          heads={["Sub-task", "Metrics", "Score", "Primary"]}
          rows={run.subtasks.map(({ subtask, metrics, score, primary }) => [
            subtask,
            metrics
              .map(({ normalized }) => (normalized === null ? "missing" : formatScore(normalized)))
              .join(", "),
            formatScore(score),
            primary ? "yes" : "no",
          ])}
        />
        <p>
          The run scores the mean of{" "}
          {run.subtasks.flatMap(({ primary, score }) => (primary ? formatScore(score) : [])).join(" and ")},
          which is <strong>{formatScore(run.score)}</strong>.
        </p>
      </Worked>
    </>
  );
}

function Completion() {
  const { subtasks, completion } = scoreRun(LARGER_TASK, LARGER_RUN, RULES);
  const { first } = exampleBoard("mean");
  return (
    <>
      <p>
        The share of a task’s sub-tasks, primary or not, in which a run left a valid result for every metric.
        It is averaged within each task and then over the tasks. Zero is a valid result; an empty value, NaN
        or an infinity is not. {COMPLETION_BY_TESTS}
      </p>
      <Worked>
        <p>
          The run above completed {subtasks.filter(({ complete }) => complete).length} of {subtasks.length}{" "}
          sub-tasks: {formatShare(completion)}. {first.entry}’s tasks have one sub-task each, and its
          completion is <strong>{formatShare(first.completion)}</strong>.
        </p>
      </Worked>
    </>
  );
}

function Improvement() {
  const { first, baseline } = exampleBoard("mean");
  return (
    <>
      <p>
        The share of runs that score above their task’s baseline. Matching it is not enough, and failed runs
        count among those that did not. A benchmark with no baseline has no rate.
      </p>
      <Worked>
        <p>
          The baseline scores {formatScore(baseline)}. {first.entry} is above that in{" "}
          {Math.round(first.improvementRate! * first.runs)} of {first.runs} runs:{" "}
          <strong>{formatShare(first.improvementRate)}</strong>.
        </p>
      </Worked>
    </>
  );
}

export const SCORING: MethodTopic[] = [
  { id: "example", title: "The example", Body: Example },
  { id: "normalization", title: "Normalization", Body: Normalization },
  { id: "floor", title: "The floor", Body: Floor },
  { id: "run-score", title: "A run’s score", Body: RunScore },
  { id: "completion", title: "Completion", Body: Completion },
  { id: "improvement-rate", title: "Improvement rate", Body: Improvement },
];
