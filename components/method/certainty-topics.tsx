import { formatDifference, formatRankRange, formatScore } from "@/lib/boards/format";
import {
  INTERVAL_METHODS,
  LEVEL,
  MIN_TASKS_FOR_INTERVAL,
  RESAMPLES,
  Summariser,
  wilson,
} from "@/lib/scoring";
import { MAX_EXACT_TASKS, MAX_ROUGH_TASKS } from "@/lib/scoring/constants";
import { DotPlot } from "../charts/dot-plot";
import { formatShare } from "../ui/format";
import { exampleBoard, PASSES } from "./example";
import { spellBounds, WorkedTable, Worked, type MethodTopic } from "./topic";

function Intervals() {
  const rows = INTERVAL_METHODS.map((method) => ({ method, ...exampleBoard("mean", method).first }));
  const dots = rows.map(({ method, score, low, high }) => ({
    label: `${method}: ${spellBounds({ low, high })}`,
    score: score!,
    low,
    high,
  }));
  return (
    <>
      <p>
        A score depends on which tasks happened to be chosen. A bootstrap asks how much: it draws the tasks
        again, with replacement, and recomputes the score each time. Up to {MAX_EXACT_TASKS} tasks, every
        possible draw is weighed; above that, {RESAMPLES.toLocaleString("en-US")} are made from a fixed seed.
        Every interval is at {formatShare(LEVEL)}.
      </p>
      <ul className="list-disc space-y-1.5 pl-5">
        <li id="percentile">
          <strong>Percentile</strong> keeps the middle {formatShare(LEVEL)} of those scores, as most papers
          do. With few tasks it is too narrow.
        </li>
        <li id="expanded">
          <strong>Expanded</strong>, the default, reaches further into both tails to make up for that, by an
          amount that Student’s t gives. With many tasks the two agree.
        </li>
        <li id="runs">
          <strong>Runs</strong> keeps the tasks and redraws the runs inside each. It speaks only of luck on
          these very tasks. Best@k is refused it, as redrawn runs can never beat the best one seen.
        </li>
      </ul>
      <p>
        Under {MIN_TASKS_FOR_INTERVAL} tasks there is no interval over tasks, and up to {MAX_ROUGH_TASKS} it
        is marked rough.
      </p>
      <Worked>
        <div className="card">
          <DotPlot
            facets={[{ title: `${rows[0]!.entry}, by each method`, dots, lines: [] }]}
            label="Mean"
            unit="score"
          />
        </div>
      </Worked>
    </>
  );
}

function Wilson() {
  const { passed, tasks } = PASSES;
  const about = (count: number) =>
    wilson(count / tasks, tasks)
      .map((bound) => formatScore(bound, "percent"))
      .join(" to ");
  return (
    <>
      <p>
        An interval for a share of tasks passed, which needs only the two counts. It stands in where there is
        nothing to resample: a paper gives only a pass rate (then it is marked approximate), or every task has
        the same outcome and a bootstrap would claim certainty.
      </p>
      <Worked>
        <p>
          Passing {passed} of {tasks} tasks is {formatShare(passed / tasks)}, with an interval of{" "}
          <strong>{about(passed)}</strong>. Passing none still leaves {about(0)}.
        </p>
      </Worked>
    </>
  );
}

function Ranks() {
  return (
    <>
      <p>
        Rank follows the score, and equal scores share one. The range beside it holds every place that the
        intervals leave open: only an entry whose interval lies wholly above or below is taken as settled. An
        entry that lacks a task is unranked, since averaging only the tasks that it ran would reward skipping
        the hard ones.
      </p>
      <Worked>
        <WorkedTable
          label="Ranks and their ranges"
          heads={["Entry", "Best@3", "Interval", "Rank", "Range"]}
          rows={exampleBoard("best@3").entries.map((row) => [
            row.entry,
            formatScore(row.score),
            spellBounds(row),
            String(row.rank),
            formatRankRange(row.rankRange),
          ])}
        />
      </Worked>
    </>
  );
}

function Paired() {
  const { first, rows } = exampleBoard("best@3");
  const second = rows[1]!;
  const test = new Summariser({ stat: "best@3", interval: "expanded" }).compare(first.tasks, second.tasks)!;
  const differences = first.tasks.map(({ score }, task) => score! - second.tasks[task]!.score!);
  return (
    <>
      <p>
        Much of an interval’s width is the tasks’ difficulty, which all entries share. The paired test removes
        it by drawing the same tasks for both sides and looking at the difference. A side is <em>ahead</em> or{" "}
        <em>behind</em> only if the whole interval of the difference is on one side of zero. Otherwise they{" "}
        <em>cannot be told apart</em>, which is not to say that they are equal.
      </p>
      <p>
        Only shared tasks count, and a verdict needs {MIN_TASKS_FOR_INTERVAL}. Each pair is tested alone, so
        among many pairs a few verdicts will be chance.
      </p>
      <Worked>
        <p>
          {first.entry}’s interval is {spellBounds(first)} and {second.entry}’s is {spellBounds(second)}. But
          task by task their differences in Best@3 are{" "}
          {differences.map((difference) => formatDifference(difference)).join(", ")}. The mean is{" "}
          {formatDifference(test.difference)}, with an interval of {spellBounds(test)}. The verdict on{" "}
          {first.entry} is <strong>{test.verdict}</strong>
          {test.rough && `, and rough, as it rests on ${test.tasks} tasks`}.
        </p>
      </Worked>
    </>
  );
}

export const CERTAINTY: MethodTopic[] = [
  { id: "intervals", title: "Intervals", Body: Intervals },
  { id: "wilson", title: "Wilson’s interval", Body: Wilson },
  { id: "ranks", title: "Ranks and ranges", Body: Ranks },
  { id: "paired", title: "Paired comparison", Body: Paired },
];
