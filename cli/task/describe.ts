import { counted } from "@/lib/contracts/amounts";
import type { LocalPlan, TaskReport } from "@/runner/local";
import { table } from "../terminal/table";

const MAX_TESTS_LISTED = 40;

const figure = (value: number | null) => (value === null ? "-" : String(Number(value.toPrecision(4))));
const dollars = (usd: number) => `$${Number(usd.toPrecision(3))}`;

const ENDS = {
  finished: "finished",
  crashed: "crashed",
  "time-limit": "reached its time limit",
  "memory-limit": "reached its memory limit",
  "disk-limit": "reached its disk limit",
  "budget-limit": "spent its budget",
};

export function describePlan({ task, agent, track, seed, limits }: LocalPlan): string {
  const allowed = [
    `${limits.timeSec} s`,
    `$${limits.budgetUsd}`,
    counted(limits.cpus, "CPU"),
    ...(limits.gpus > 0 ? [counted(limits.gpus, "GPU")] : []),
    `${limits.memoryMb} MB`,
    `network ${limits.network}`,
  ];
  return `Running ${agent} on ${task}, with seed ${seed}. Track ${track}: ${allowed.join(", ")}.`;
}

function headline({ status, score, range, modelJudged, baseline }: TaskReport): string {
  const label = modelJudged ? " (a model's judgment)" : "";
  if (range) return `Grading incomplete: between ${figure(range.low)} and ${figure(range.high)}${label}.`;
  if (status === "failed") return "Failed: no valid result.";
  if (status === "infrastructure") return "Not graded, through no fault of the agent's.";
  if (score === null) return `Graded${label}.`;
  return `Score: ${figure(score)}${label}.${baseline === null ? "" : ` The baseline scores ${figure(baseline)}.`}`;
}

function metrics({ status, subtasks, normalization }: TaskReport): string[] {
  if (status !== "graded") return [];
  const rows = subtasks.flatMap(({ subtask, primary, metrics }) =>
    metrics.map(({ metric, direction, raw, baseline, reference, normalized }) => [
      primary ? subtask : `${subtask} (secondary)`,
      direction === "lower" ? `${metric} (lower is better)` : metric,
      raw === null ? "no valid result" : figure(raw),
      ...[baseline, reference, normalized].map(figure),
    ]),
  );
  const scaled = normalization === "none" ? "Score" : `Score (${normalization})`;
  return table([["Sub-task", "Metric", "Raw", "Baseline", "Reference", scaled], ...rows], (at) => at >= 2);
}

function tests({ tests }: TaskReport): string[] {
  if (tests.length === 0) return [];
  const failed = tests.filter(({ passed }) => !passed);
  const listed = (tests.length > MAX_TESTS_LISTED ? failed : tests).slice(0, MAX_TESTS_LISTED);
  return [
    `Tests: ${tests.length - failed.length} of ${tests.length} passed.`,
    ...listed.map(({ name, passed }) => `  ${passed ? "passed" : "FAILED"}  ${name}`),
  ];
}

function judgments({ measures, judges, modelJudged }: TaskReport): string[] {
  const rows = Object.entries(measures).map(([name, value]) => [`  ${name}`, figure(value)]);
  return [
    ...(rows.length > 0 ? [modelJudged ? "Model judgments:" : "Measures:", ...table(rows)] : []),
    ...judges.map(({ role, model, prompt }) => `Model as ${role}: ${model}, prompt ${prompt.slice(0, 12)}.`),
  ];
}

function circumstances({ agentEnd, sandbox, substitutes, costUsd, out }: TaskReport): string[] {
  const where = sandbox === "none" ? "with no sandbox" : `under ${sandbox}`;
  const code = agentEnd?.reason === "crashed" && agentEnd.exitCode ? ` with code ${agentEnd.exitCode}` : "";
  const spent = Object.entries(costUsd).filter(([, usd]) => usd > 0);
  return [
    agentEnd &&
      `The agent ${ENDS[agentEnd.reason]}${code} after ${figure(agentEnd.durationMs / 1000)} s, ${where}.`,
    ...substitutes.map(({ wanted, used }) => `The image ${used} stood in for ${wanted}.`),
    ...spent.map(([who, usd]) => `The ${who} spent ${dollars(usd)}.`),
    out && `The run's files are in ${out}.`,
  ].filter((line) => line !== null);
}

export function describeReport(report: TaskReport): string[] {
  const opening = [headline(report), ...(report.detail?.split("\n") ?? [])];
  const parts = [opening, ...[metrics, tests, judgments, circumstances].map((part) => part(report))];
  return parts.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
}
