import { Bootstrap, type Sample } from "./bootstrap";
import { repeated } from "./check";
import { compareSamples } from "./compare";
import { entryScorer, type ScoredTask, secondaryFigures, summariseTask, whyUnranked } from "./entry";
import { ScoringError } from "./errors";
import { intervalOf, noInterval } from "./interval";
import { floorOf } from "./normalize";
import { inTaskOrder } from "./order";
import { rankRows } from "./rank";
import { TaskScorer } from "./run";
import { runsNeeded } from "./statistics";
import type { ScoredBoard, BoardInput, BoardRow, FloorRisk, SubtaskScore } from "./types";

/** The baseline or the reference, as an opponent that scores the same in every run of a task. */
function landmark(values: readonly (number | null)[], bootstrap: Bootstrap) {
  const runs = runsNeeded(bootstrap.view.stat);
  const covered = values.filter((value) => value !== null);
  if (covered.length === 0) return { score: null, against: () => null };
  const theirs = bootstrap.sample(covered.map((value) => new Array<number>(runs).fill(value)));
  const whole = covered.length === values.length;
  return {
    score: whole ? theirs.score : null,
    against: (entry: Sample) => {
      const ours = whole ? entry : bootstrap.sample(entry.tasks.filter((_, task) => values[task] !== null));
      return compareSamples(ours, theirs, bootstrap);
    },
  };
}

const countsBelowZero = ({ primary, metrics }: SubtaskScore) =>
  primary && metrics.some(({ normalized }) => normalized !== null && normalized < 0);

function floorRiskOf(scored: readonly ScoredTask[]): FloorRisk {
  return {
    negative: scored.some(({ runs }) => runs.some((run) => run.subtasks.some(countsBelowZero))),
    missing: scored.some(({ scorer, runs }) =>
      runs.some((run) => run.completion < 1 && scorer.counted(run.subtasks).includes(null)),
    ),
  };
}

/** With no floor a missing result counts as 0. Throws once it has seen that this would beat a real one. */
export function floorGuard(): (risk: FloorRisk) => void {
  let negative = false;
  let missing = false;
  return (risk) => {
    negative ||= risk.negative;
    missing ||= risk.missing;
    if (negative && missing) {
      throw new ScoringError(
        "Some scores are negative and some results are missing, so failing would beat a poor result. Set a floor.",
        "floor",
      );
    }
  };
}

export function computeBoard(input: BoardInput): ScoredBoard {
  const { rules, stat, interval, seed } = input;
  const bootstrap = new Bootstrap({ stat, interval, seed });
  const [repeatedTask] = repeated(input.tasks.map((task) => task.slug));
  if (repeatedTask !== undefined) throw new ScoringError(`The task "${repeatedTask}" is listed twice.`);

  const scorers = input.tasks.map((task) => new TaskScorer(task, rules));
  const marks = scorers.map(({ task, baseline, reference }) => ({ task: task.slug, baseline, reference }));
  const landmarkOf = (field: "baseline" | "reference") =>
    landmark(
      inTaskOrder(marks).map((mark) => mark[field]),
      bootstrap,
    );
  const baseline = landmarkOf("baseline");
  const reference = landmarkOf("reference");
  const binaryScale = scorers.every((scorer) => scorer.keepsPassAndFail());
  const k = runsNeeded(stat);
  const guard = floorOf(rules) === null ? floorGuard() : null;

  const scoreEntry = entryScorer(scorers);
  const ids = new Set<string>();
  const rows = Array.from(input.entries, (entry): BoardRow => {
    if (ids.has(entry.id)) throw new ScoringError(`Two entries have the id "${entry.id}".`);
    ids.add(entry.id);
    const scored = scoreEntry(entry);
    if (guard) {
      const risk = floorRiskOf(scored);
      guard(risk);
      input.floorRisks?.set(entry.id, risk);
    }
    const tasks = scored.map((task) => summariseTask(task, k));
    const unranked = whyUnranked(tasks, stat);
    const sample =
      unranked === null ? bootstrap.sample(inTaskOrder(tasks).map((task) => task.runScores)) : null;
    return {
      id: entry.id,
      entry: entry.name,
      rank: null,
      rankRange: null,
      unranked,
      score: sample && sample.score,
      ...(sample ? intervalOf(sample, bootstrap, binaryScale) : noInterval(null)),
      ...secondaryFigures(scored, tasks),
      runs: entry.runs.length,
      hasResult: scored.some(({ runs }) => runs.some((run) => run.hasResult)),
      versusBaseline: sample && baseline.against(sample),
      versusReference: sample && reference.against(sample),
      tasks,
    };
  });

  return { entries: rankRows(rows), baseline: baseline.score, reference: reference.score, tasks: marks };
}
