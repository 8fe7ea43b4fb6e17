import { formatScore } from "@/lib/boards/format";
import { bestAtK } from "@/lib/scoring";
import { exampleBoard } from "./example";
import { listScores, WorkedTable, Worked, type MethodTopic } from "./topic";

const rising = (scores: readonly number[]) => scores.toSorted((a, b) => a - b);

function BestAtK() {
  const { first } = exampleBoard("best@3");
  const { task, runScores } = first.tasks[0]!;
  const bests = runScores.flatMap((a, index) => runScores.slice(index + 1).map((b) => Math.max(a, b)));
  return (
    <>
      <p>
        What you would expect if you ran the agent k times on a task and kept the best run. It is the best
        score in each possible choice of k runs, averaged over the choices and then over the tasks. Making
        more than k runs steadies the figure and does not inflate it. An entry with fewer than k runs on any
        task has no Best@k. Luck counts here, so the mean is always shown beside it.
      </p>
      <Worked>
        <p>
          {first.entry}’s runs on {task} score {listScores(runScores)}. The better of each pair is{" "}
          {listScores(bests)}, so Best@2 there is {formatScore(bestAtK(runScores, 2))}.
        </p>
        <WorkedTable
          label="Best@3 and the mean, by task"
          heads={["Task", "Run scores", "Best@3", "Mean"]}
          rows={[
            ...first.tasks.map(({ task, runScores, score, mean }) => [
              task,
              listScores(runScores),
              formatScore(score),
              formatScore(mean),
            ]),
            [`${first.entry}, over all tasks`, "", formatScore(first.score), formatScore(first.mean)],
          ]}
        />
      </Worked>
    </>
  );
}

function Mean() {
  const { first, rows } = exampleBoard("mean");
  return (
    <>
      <p>
        What one run scores on average. Runs are averaged within each task first, so a task that was run more
        often does not weigh more. It is the same as Best@1.
      </p>
      <Worked>
        <p>
          {first.entry}’s tasks average {listScores(first.tasks.map(({ mean }) => mean!))}, and their mean is{" "}
          <strong>{formatScore(first.score)}</strong>. {rows[1]!.entry}’s is {formatScore(rows[1]!.score)}.
        </p>
      </Worked>
    </>
  );
}

function Median() {
  const { first } = exampleBoard("median");
  return (
    <>
      <p>The middle one of the tasks’ means. One very easy or very hard task cannot move it far.</p>
      <Worked>
        <p>
          In order, they are {listScores(rising(first.tasks.map(({ mean }) => mean!)))}. Halfway between the
          middle two is <strong>{formatScore(first.score)}</strong>.
        </p>
      </Worked>
    </>
  );
}

function Iqm() {
  const { first } = exampleBoard("iqm");
  const runs = rising(first.tasks.flatMap(({ runScores }) => runScores));
  return (
    <>
      <p>
        The interquartile mean puts all runs in order, drops the lowest and the highest quarter, and averages
        the rest. Every task brings the same weight, shared among its runs. It ignores rare disasters and
        flukes, as the median does, while using more of the data.
      </p>
      <Worked>
        <p>
          {first.entry}’s {runs.length} runs are {listScores(runs)}. Cutting {runs.length / 4} runs’ weight
          from each end leaves a mean of <strong>{formatScore(first.score)}</strong>.
        </p>
      </Worked>
    </>
  );
}

export const STATISTICS: MethodTopic[] = [
  { id: "best-at-k", title: "Best@k", Body: BestAtK },
  { id: "mean", title: "Mean", Body: Mean },
  { id: "median", title: "Median", Body: Median },
  { id: "iqm", title: "IQM", Body: Iqm },
];
