import type { Finding, GradeNotes } from "@/lib/contracts/findings";
import { RUBRIC_FILE } from "@/lib/contracts/graders/rubric";
import { toUsd } from "@/lib/contracts/models";
import type { TaskSpec } from "@/lib/contracts/task";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { MAX_RUBRIC_BYTES, readRubric } from "@/lib/formats/rubric";
import { type BoardRules, problemsOfTask, own, type RawResults, TaskScorer } from "@/lib/scoring";
import { countedPart, scoreRubric, withGrades } from "@/lib/scoring/rubric";
import type { LocalOutcome } from "./run";

export interface LocalTask {
  slug: string;
  spec: TaskSpec;
  bundle: FrozenBundle;
  rules: BoardRules;
}

/** The scores of a run, by the formulas of a board. A task that a board would refuse still shows its raw values. */
function scoresOf({ slug, spec, rules }: LocalTask, results: RawResults | null) {
  const rule = { slug, subtasks: spec.subtasks };
  const problems = problemsOfTask(rule, rules);
  const scorer = problems.length === 0 ? new TaskScorer(rule, rules) : null;
  const run = results && scorer?.score(results);
  const subtasks = spec.subtasks.map((subtask, s) => ({
    subtask: subtask.slug,
    primary: scorer?.subtasks[s]?.primary ?? subtask.primary,
    score: run?.subtasks[s]?.score ?? null,
    metrics: subtask.metrics.map(({ slug, direction, baseline, reference }, m) => {
      const scored = run?.subtasks[s]?.metrics[m];
      const raw = scored?.raw ?? own(own(results, subtask.slug), slug) ?? null;
      return { metric: slug, direction, baseline, reference, raw, normalized: scored?.normalized ?? null };
    }),
  }));
  const totals = { completion: run?.completion ?? null, baseline: scorer?.baseline ?? null };
  return { score: run?.score ?? null, ...totals, subtasks, problems };
}

/** The raw values between which an incomplete grading must end, if anything of it is known. */
async function rawRange({ spec: { grader }, bundle }: LocalTask, findings: Finding[]) {
  if (grader?.kind === "review") {
    const panel = findings.filter((each) => each.kind === "review").filter(({ key }) => /^\d+$/.test(key));
    const given = panel.flatMap(({ overall }) => overall ?? []);
    const [sum, seats] = [given.reduce((a, b) => a + b, 0), grader.reviewers.length];
    return { low: sum / seats, high: (sum + 10 * (seats - given.length)) / seats };
  }
  const bytes = grader?.kind === "rubric" && (await bundle.readFile(RUBRIC_FILE, MAX_RUBRIC_BYTES));
  const rubric = bytes && countedPart(readRubric(bytes, RUBRIC_FILE), grader.code_only);
  if (!rubric) return null;
  const grades = new Map(findings.flatMap((each) => (each.kind === "leaf" ? [[each.key, each.grade]] : [])));
  return scoreRubric(withGrades(rubric, (path) => grades.get(path)));
}

async function rangeOf(task: LocalTask, findings: Finding[]) {
  const raw = await rawRange(task, findings);
  const [subtask] = task.spec.subtasks;
  const metric = subtask?.metrics[0];
  if (!raw || !subtask || !metric) return null;
  const [low, high] = [raw.low, raw.high].map(
    (value) => scoresOf(task, { [subtask.slug]: { [metric.slug]: value } }).score ?? value,
  );
  return { low: low!, high: high! };
}

/** What `assay task run` prints of how a run ended. */
export async function reportOn(task: LocalTask, { tally, sandbox, findings }: LocalOutcome) {
  const { status, detail, results, spentNanoUsd } = tally;
  const { score, problems, ...scores } = scoresOf(task, results);
  const notes: Required<Pick<GradeNotes, "tests" | "measures" | "judges" | "substitutes">> = {
    ...{ tests: [], measures: {}, judges: [], substitutes: [] },
    ...tally.notes,
  };
  return {
    status,
    score,
    range: tally.gradingIsIncomplete ? await rangeOf(task, findings) : null,
    detail: detail ?? (problems.length > 0 ? `It cannot be scored. ${problems.join(" ")}` : null),
    modelJudged: notes.judges.length > 0 || findings.some((each) => "judge" in each && each.judge !== null),
    task: task.slug,
    taskVersion: task.bundle.hash,
    normalization: task.rules.normalization,
    ...scores,
    ...notes,
    sandbox,
    agentEnd: tally.agentEnd,
    usage: tally.usage,
    costUsd: { agent: toUsd(spentNanoUsd.agent), judges: toUsd(spentNanoUsd.judges) },
    attempts: tally.attempts,
    timings: tally.timings,
  };
}
