import mappings from "@/catalog/researchgym/hosting/reports.json";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import type { Budget } from "@/lib/contracts/published";
import type { ResultRun } from "@/lib/contracts/results";
import { own } from "@/lib/scoring";
import { fieldsOf, listOf, nameOf, parseJson, type Fields } from "../json";
import { mapReport, REPORT, type Mapping } from "../report";
import { dayOf, positive } from "./figures";
import type { InputFolder } from "./folder";
import { isLeftReport, METADATA, OWN_REPORT, PLAN, STATUS, USAGE } from "./researchgym-folders";
import { fingerprint } from "./secrets";

/** By a folder or a module in the command that started it. */
const AGENTS = [
  [/\bRGAgentEvolution\b/, "RG-Agent Evolution"],
  [/\bRGAgent\b/, "RG-Agent"],
  [/\bClaudeCode\b/, "Claude Code"],
  [/\bCodex\b/, "Codex"],
  [/\bML-?Master\b/i, "ML-Master"],
  [/\bAI-Scientist\b/, "AI Scientist"],
  [/\bopenevolve\b/i, "OpenEvolve"],
] as const;

export interface RunFolder {
  path: string;
  task: string;
  /** Whether there is a mapping for its task. */
  known: boolean;
  /** The same for a run and for each folder that resumed it, whose `generation` is higher. */
  run: string;
  generation: number;
  day: string | null;
  status: string | null;
  agent: string | null;
  model: string | null;
  budget: Budget | null;
  costUsd: number | null;
  /** If not, `costUsd` leaves out the sessions that this folder resumed. */
  costIsWhole: boolean;
  /** What the folder before it gave as its `costUsd`. */
  previousUsd: number | null;
  hours: number | null;
  /** `digest` tells one report from another. */
  report: { byAgent: boolean; digest: string; values: ResultRun["values"] } | null;
}

/** The plan writes its numbers as text. */
const amountOf = (value: unknown) => positive(Number(nameOf(value)));

/** Null if the folder's metadata is not a run's. */
export async function openRunFolder(folder: InputFolder): Promise<RunFolder | null> {
  const metadata = (await folder.fields(METADATA)) ?? {};
  const [taskDir, id] = [nameOf(metadata.task_dir), nameOf(metadata.run_id)];
  if (taskDir === null || id === null) return null;
  const task = taskDir.split(/[\\/]/).findLast((part) => part !== "") ?? taskDir;
  const mapping = own(mappings as Record<string, Mapping>, task);
  const [, first = id, generation = 0] = /^(.+)_resume-(\d+)$/.exec(id) ?? [];
  const usage = (await folder.fields(USAGE)) ?? {};
  return {
    ...{ path: folder.path, task, known: mapping !== undefined },
    run: [nameOf(metadata.run_group), first].filter(Boolean).join("/"),
    generation: Number(generation),
    day: dayOf(metadata.run_group),
    status: nameOf((await folder.fields(STATUS))?.status),
    ...namesIn((await folder.fields(PLAN)) ?? {}, metadata),
    ...usageOf(usage, metadata),
    report: mapping ? await reportIn(folder, mapping) : null,
  };
}

/** All that is taken from the plan. A resumed run's own limits are only what was left. */
function namesIn(plan: Fields, metadata: Fields): Pick<RunFolder, "agent" | "model" | "budget"> {
  const { command, env } = fieldsOf(plan.agent);
  const variables = fieldsOf(env);
  const started = listOf(command).slice(0, 3).map(nameOf).join(" ");
  const agent = AGENTS.find(([mark]) => mark.test(started))?.[1] ?? null;
  const hours = amountOf(
    metadata.resume_total_hours ?? variables.MAX_TIME_IN_HOURS ?? variables.RG_TIME_HOURS,
  );
  const usd = amountOf(metadata.resume_total_budget ?? variables.RG_BUDGET_LIMIT);
  return {
    agent: agent && variables.RG_IDEA_HINT === "true" ? `${agent} with the hint` : agent,
    model: nameOf(variables.MODEL ?? variables.RG_MODEL),
    budget: hours === null && usd === null ? null : { hours, usd, hardware: null },
  };
}

/** A cost summary carries the money over from one session to the next, but not the time. RG-Agent's logs do the reverse. */
function usageOf(usage: Fields, metadata: Fields) {
  const costIsWhole = listOf(usage.log_files).includes("cost_summary.json");
  const [costUsd, previousUsd] = [amountOf(usage.budget_spent), amountOf(metadata.resume_budget_consumed)];
  // Resuming copies the file, and a session that is killed never writes its own.
  if (costUsd !== null && costUsd === previousUsd)
    return { costUsd: null, costIsWhole, previousUsd, hours: null };
  const hours = amountOf(usage.hours_spent);
  const earlierHours = costIsWhole ? (amountOf(metadata.resume_hours_consumed) ?? 0) : 0;
  return { costUsd, costIsWhole, previousUsd, hours: hours && hours + earlierHours };
}

async function reportIn(folder: InputFolder, mapping: Mapping): Promise<RunFolder["report"]> {
  // A grader's folders are named by the time, so the last is the newest.
  const name = folder.names.includes(OWN_REPORT) ? OWN_REPORT : folder.names.findLast(isLeftReport);
  const text = name === undefined ? null : await folder.text(name);
  if (text === null) return null;
  const path = `${folder.path}/${name}`;
  try {
    const values = Object.entries(mapReport(parseJson(text, path), mapping)).flatMap(([subtask, metrics]) =>
      Object.entries(metrics).flatMap(([metric, value]) =>
        value === null ? [] : [{ subtask, metric, value }],
      ),
    );
    return { byAgent: name !== OWN_REPORT, digest: fingerprint(text), values };
  } catch (error) {
    if (!isRefusal(error) || !error.message.startsWith(REPORT)) throw error;
    throw new Refusal(error.code, path + error.message.slice(REPORT.length));
  }
}
