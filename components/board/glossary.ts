import { METHOD_NAMES } from "@/lib/boards/format";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import type { Stat } from "@/lib/scoring";
import { statK } from "@/lib/scoring/view";

type Task = BenchmarkView["tasks"][number];

export function explainStat(stat: Stat): string {
  if (stat === "mean" || stat === "best@1")
    return "The mean of each task’s runs, averaged over the tasks: what one run scores on average.";
  if (stat === "median") return "The median of the tasks’ mean scores. One unusual task cannot move it far.";
  if (stat === "iqm") {
    return "The interquartile mean: the mean of the middle half of all runs, with every task weighing the same.";
  }
  const k = statK(stat);
  return `On each task, the best score to expect from ${k} runs, averaged over the tasks. It rewards a lucky run, so the mean is always beside it.`;
}

export const COMPLETION_BY_TESTS =
  "Where a grader lists its own tests, it is the share of them passed. With no such list, a valid result is complete even if it scored 0.";

export const TERMS = {
  rank: "The place by score. The range under it gives the best and worst places that the intervals allow: entries whose intervals overlap could swap.",
  completion: `The share of sub-tasks for which a run left a valid result, averaged in each task and then over the tasks. ${COMPLETION_BY_TESTS}`,
  judged: "The score is a model’s judgment, which can be wrong. Another judge would give another score.",
  unaudited:
    "The grader reruns nothing: it adds up the figures in the agent’s own logs, and would accept made-up ones. Nobody has checked them.",
  improved:
    "The improvement rate: the share of runs that scored above their task’s baseline, out of all runs, failed ones too.",
  runs: "The runs behind these figures. A failed run counts as a missing result; one lost to the portal’s own fault is left out and tried again. Where a source publishes only totals, this is the number behind them.",
  cost: "What a run cost on average. Under it is the budget that a run was allowed. A cost that is not disclosed is unknown, never $0.",
  people: "Timed attempts by people, scored like an agent’s runs. They are a row, and never the best agent.",
  claim:
    "The total that its source states differs from what its own results give. The board ranks by the recomputed figure.",
  approximate:
    "Only a pass rate is published, so the interval treats each task as one independent try. It is marked ≈.",
  verdict:
    "A paired test of the per-task differences. An entry is ahead or behind only when the whole interval of the difference is on one side of zero.",
  rough:
    "With fewer than 10 tasks, an interval holds the true value less often than its level says. Read it as a guide.",
  primary: "Only primary sub-tasks make up a run’s score. The others count towards completion.",
  track: "The limits that runs share: time, money, hardware and network.",
  agentHash:
    "The SHA-256 of the agent’s files. A lab’s submissions of the same files pool their runs in one entry.",
  registered:
    "Every run that the entry was given, whatever became of it. One that began always counts, even if it was cancelled. The rest are under way, were cancelled in the queue, were lost to faults of infrastructure, or are on a task that has since changed.",
  retries:
    "Further attempts after a fault of the portal’s, such as a lost runner. Each keeps its run’s seed, and a lab cannot ask for one.",
  otherEntries:
    "How many other entries its lab has on this benchmark, private, embargoed and withdrawn ones included. The best of many tries owes more to luck than a single try does.",
  unknownCutoff:
    "Its lab has not declared its model’s training cut-off, so it is not known whether the model may have read the tasks’ source papers.",
  seed: "Fixed when the run is submitted and given to the agent as ASSAY_SEED. A retry keeps it.",
};

export const INTERVALS = {
  expanded: {
    name: METHOD_NAMES.expanded,
    means:
      "Resamples the tasks, with tails widened to make up for having few of them. It asks how the score might change on other tasks like these.",
  },
  percentile: {
    name: METHOD_NAMES.percentile,
    means:
      "Resamples the tasks and takes the plain percentiles, as most papers do. With few tasks it is too narrow.",
  },
  runs: {
    name: METHOD_NAMES.runs,
    means:
      "Resamples the runs inside each task. It covers only the variation between runs on these very tasks, and is not offered for Best@k.",
  },
  wilson: {
    name: "Wilson’s method",
    means:
      "An interval for a pass rate, used where only the rate is published or every task has the same score.",
  },
};

export const LINES: Record<Board["baselines"][number]["kind"], string> = {
  baseline: "The score of the working method that each task hands to the agent.",
  "reference-solution":
    "A published method, implemented for this benchmark and withheld from agents. It is a target to match, and not a human result.",
  "published-result":
    "A result that people published. As a task’s reference, it is the one in that task’s source paper.",
  "timed-attempts": "What people scored on the same tasks, against the clock.",
  threshold: "A target that the tasks’ authors set.",
};

export const NORMALIZATION_WORDS: Record<BenchmarkView["normalization"], string> = {
  ratio: "Each metric is a ratio to its reference, turned so that higher is better: 1 matches the reference.",
  gap: "Each metric is the share of the gap from baseline to reference that a run closes: 0 is the baseline and 1 the reference.",
  none: "Scores are the graders’ raw values, and higher is better.",
};

export const ISOLATION_WORDS: Record<Task["isolation"], { name: string; means: string }> = {
  outputs: {
    name: "Reads outputs only",
    means:
      "The grader runs in a fresh sandbox and only reads the files that the agent left. None of the agent’s code runs there.",
  },
  split: {
    name: "Runs code apart",
    means:
      "The agent’s code is run for grading, but in a sandbox that holds neither the answers nor the score file.",
  },
  shared: {
    name: "Runs code beside answers",
    means: "The agent’s code runs in the same sandbox as the answers, so a dishonest agent could read them.",
  },
};
