import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { groupBy, quoteNames } from "./figures";
import type { EntryPart } from "./input";
import type { RunFolder } from "./researchgym-files";
import { OWN_REPORT, PLAN } from "./researchgym-folders";

const NEVER_STARTED = new Set(["created", "initialized", "planned"]);
const UNFINISHED = new Set(["running", "resuming"]);

const HOW_TO_GRADE = `To produce it, put a clean copy of the task's grading/ folder in the run's workspace/input, and there run "bash grading/grade.sh --json-out RUN/${OWN_REPORT}", where RUN is the full path of the run's folder. Do so before importing: a run that is imported as failed stays so.`;

/** A run's status never decides its result: it says "submitted" after a crash too. */
export function readRunFolders(
  folders: RunFolder[],
  entry: string | undefined,
  notices: string[],
): EntryPart[] {
  const say = (some: RunFolder[], what: string, advice = "") => {
    if (some.length === 0) return;
    const names = quoteNames(some.map(({ run }) => run));
    notices.push(`${counted(some.length, "run")} ${what}: ${names}. ${advice}`.trim());
  };
  const foreign = folders.filter(({ known }) => !known);
  const unstarted = folders.filter((run) => run.known && !run.report && NEVER_STARTED.has(run.status ?? ""));
  const leftOut = new Set([...foreign, ...unstarted]);
  say(
    foreign,
    `had a task outside the benchmark (${quoteNames(new Set(foreign.map(({ task }) => task)))}), and did not count`,
  );
  say(unstarted, "never started, as in a dry run, and did not count");

  const chains = groupBy(
    folders.filter((folder) => !leftOut.has(folder)),
    ({ task, run }) => `${task}\n${run}`,
  );
  if (chains.size === 0) throw new Refusal("invalid", `There is no run to read. ${notices.join(" ")}`);
  const [last, resumed, stale]: [RunFolder[], RunFolder[], RunFolder[]] = [[], [], []];
  for (const chain of chains.values()) {
    const newest = chain.reduce((a, b) => (b.generation > a.generation ? b : a));
    const earlier = chain.filter(({ generation }) => generation < newest.generation);
    // Copies of one folder all go on, to be held against each other.
    const copies = chain.filter(({ generation }) => generation === newest.generation);
    last.push(...copies.map((folder) => ({ ...folder, costUsd: wholeCost(folder, earlier) })));
    if (earlier.length > 0) resumed.push(newest);
    const { report } = newest;
    if (report?.byAgent === false && earlier.some((run) => run.report?.digest === report.digest))
      stale.push(newest);
  }

  const withReport = (which: (report: NonNullable<RunFolder["report"]>) => boolean) =>
    last.filter(({ report }) => report && which(report));
  say(
    last.filter(({ report }) => !report),
    "had no output of the grader, and counted as failed",
    HOW_TO_GRADE,
  );
  say(
    withReport(({ values }) => values.length === 0),
    "had no valid result in the grader's output, and counted as failed",
  );
  say(
    withReport(({ byAgent, values }) => byAgent && values.length > 0),
    "had only the output that the agent left in its workspace, which was used",
    `It may be out of date, or from a grader that the agent changed. A ${OWN_REPORT} in the run's own folder is used first.`,
  );
  say(resumed, "had been resumed, and counted once, as the last folder has it");
  say(
    stale,
    `had the same ${OWN_REPORT} as before being resumed`,
    "Resuming copies that file, so grade again.",
  );
  say(
    last.filter(({ status }) => UNFINISHED.has(status ?? "")),
    "had not ended, or had been killed",
  );
  return last.map((folder) => partOf(folder, entry));
}

/** Null if the cost of one of its sessions is unknown. */
function wholeCost(folder: RunFolder, earlier: RunFolder[]): number | null {
  const { costUsd, costIsWhole, generation } = folder;
  if (costUsd === null || costIsWhole) return costUsd;
  const resumptions = [...earlier, folder].filter((each) => each.generation > 0 && each.previousUsd !== null);
  const before = new Map(resumptions.map((each) => [each.generation, each.previousUsd!]));
  return before.size < generation ? null : [...before.values()].reduce((sum, usd) => sum + usd, costUsd);
}

function partOf(folder: RunFolder, entry: string | undefined): EntryPart {
  const { path, task, run, day, agent, model, budget, costUsd, hours, report } = folder;
  const name = agent === null ? entry : model === null ? agent : `${agent} (${model})`;
  if (name === undefined) {
    throw new Refusal(
      "invalid",
      `${path} has no ${PLAN} that names a known agent. Give a name for the entry.`,
    );
  }
  const values = report?.values ?? [];
  const status = values.length > 0 ? "graded" : "failed";
  return {
    path,
    entry: {
      ...{ name, model, people: null, budget, date: day, claims: [] },
      runs: [{ task, run, status, values, costUsd, hours }],
    },
  };
}
