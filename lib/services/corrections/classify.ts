import { isDeepStrictEqual } from "node:util";
import { REMEDIES, type Remedy } from "@/lib/contracts/api/corrections";
import { asksModels } from "@/lib/contracts/graders";
import { TASK_ADDITIONS, TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import type { TaskVariables } from "@/lib/formats/harbor-keys";

export interface TaskContent {
  spec: TaskSpec;
  /** By path, something that differs whenever the file does. */
  files: ReadonlyMap<string, string>;
  variables: TaskVariables;
}

export interface Classified {
  least: Remedy;
  reasons: string[];
}

interface Difference {
  remedy: Remedy;
  what: string;
}

const NAMED = 6;

export const strength = (remedy: Remedy) => REMEDIES.indexOf(remedy);

const SEEN = "rerun";
const GRADED = "regrade";
const SHOWN = "rescore";

/** Every key is listed, so that a new one does not compile until someone has thought about it. */
const SETTINGS: Record<Exclude<keyof TaskSpec, "subtasks">, Remedy> = {
  ...{ setup: SEEN, image: SEEN, install: SEEN, dockerfile: SEEN, root: SEEN, workdir: SEEN },
  ...{ agentTimeoutSec: SEEN, cpus: SEEN, memoryMb: SEEN, storageMb: SEEN, datasets: SEEN },
  ...{ gpus: SEEN, gpuTypes: SEEN, gpuMemoryMb: SEEN, cpuOnly: SEEN },
  ...{ blocked: SEEN, agentNetwork: SEEN, stages: SEEN, inspects: SEEN },
  ...{ isolation: GRADED, execute: GRADED, grader: GRADED, gradingNetwork: GRADED },
  ...{ verifierTimeoutSec: GRADED, failsWithoutReward: GRADED },
  ...{ title: SHOWN, summary: SHOWN, category: SHOWN, baseline: SHOWN, reference: SHOWN, data: SHOWN },
  ...{ paper: SHOWN, license: SHOWN, heldOut: SHOWN, protected: SHOWN, tolerance: SHOWN },
  ...{ gradingTolerance: SHOWN, visible: SHOWN },
  ...{ trustsLogs: SHOWN, gradesCheckpoints: SHOWN, hasLaterKeys: SHOWN, setsVariables: SHOWN },
  // A set-up that ran out of time was tried again, and gave no agent less.
  setupTimeoutSec: SHOWN,
};

/** These follow from other settings and from files, which are named instead. */
const DERIVED = new Set(["subtasks", "hasLaterKeys", "setsVariables"]);

const VARIABLES: Record<keyof TaskVariables, Remedy> = {
  environment: SEEN,
  verifier: GRADED,
  solution: SHOWN,
};

/** A file that is not known to be out of the agent's sight is taken to be in it. */
function remedyOfFile(path: string): Remedy {
  if (path.startsWith("tests/")) return GRADED;
  const unread = /^(solution\/|(readme|licen[cs]e|notice|changelog)[^/]*$|\.git(ignore|attributes)$)/i;
  return unread.test(path) ? SHOWN : SEEN;
}

const inWords = (key: string) => key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

function differing<Value>(before: ReadonlyMap<string, Value>, after: ReadonlyMap<string, Value>): string[] {
  const keys = [...new Set([...before.keys(), ...after.keys()])].sort();
  return keys.filter((key) => !isDeepStrictEqual(before.get(key), after.get(key)));
}

const fields = (value: object) =>
  new Map<string, unknown>(Object.entries(JSON.parse(JSON.stringify(value)) as object));

const metricsOf = ({ subtasks }: TaskSpec) =>
  new Map(subtasks.flatMap(({ slug, metrics }) => metrics.map((one) => [`${slug}.${one.slug}`, one])));

function metricDifferences(before: TaskSpec, after: TaskSpec): Difference[] {
  const [was, is] = [metricsOf(before), metricsOf(after)];
  const measuredAs = (metrics: typeof was, name: string) => {
    const metric = metrics.get(name);
    return metric && !metric.meanOf ? metric.key : null;
  };
  const outline = ({ subtasks }: TaskSpec) =>
    subtasks.map(({ slug, title, primary }) => [slug, title, primary]);
  const ofMetrics = differing(was, is).map((name): Difference => {
    if (measuredAs(was, name) !== measuredAs(is, name))
      return { remedy: GRADED, what: `what is measured for ${name}` };
    const keys = differing(fields(was.get(name) ?? {}), fields(is.get(name) ?? {}));
    return { remedy: SHOWN, what: `${name} (${keys.map(inWords).join(", ")})` };
  });
  const reordered = !isDeepStrictEqual(outline(before), outline(after));
  return [...ofMetrics, ...(reordered ? [{ remedy: SHOWN, what: "its sub-tasks" } as const] : [])];
}

/** A higher budget changes no verdict: a run whose judging spent the old one was held, and not scored. */
function withoutBudget(spec: TaskSpec): TaskSpec {
  return asksModels(spec.grader) ? { ...spec, grader: { ...spec.grader, budget_usd: 0 } } : spec;
}

function differences(before: TaskContent, after: TaskContent): Difference[] {
  const toldToReviewers =
    after.spec.grader?.kind === "review" && ({ title: GRADED, summary: GRADED } as const);
  const known: Partial<Record<string, Remedy>> = { ...SETTINGS, ...toldToReviewers };
  return [
    ...differing(before.files, after.files)
      .filter((path) => path !== TASK_MANIFEST && path !== TASK_ADDITIONS)
      .map((path) => ({ remedy: remedyOfFile(path), what: path })),
    ...differing(fields(withoutBudget(before.spec)), fields(withoutBudget(after.spec)))
      .filter((key) => !DERIVED.has(key))
      .map((key) => ({ remedy: known[key] ?? SEEN, what: `its ${inWords(key)} setting` })),
    ...(Object.keys(VARIABLES) as (keyof TaskVariables)[])
      .filter(
        (table) => differing(fields(before.variables[table]), fields(after.variables[table])).length > 0,
      )
      .map((table) => ({ remedy: VARIABLES[table], what: `the variables of [${table}]` })),
    ...metricDifferences(before.spec, after.spec),
  ];
}

const LEADS: Record<Remedy, string> = {
  rerun: "What the agent sees or may use has changed",
  regrade: "The grading has changed",
  rescore: "What neither the agent nor the grader reads has changed",
};

export function whyNoRegrade({ inspects, stages }: TaskSpec): string | null {
  if (inspects === "container")
    return "Its tests inspect the agent's container, which is not saved, so they cannot grade a run again.";
  return stages ? "Its agent is told what the grader says between stages." : null;
}

/** The weakest remedy after which runs on the two versions compare. */
export function classify(before: TaskContent, after: TaskContent): Classified {
  const found = differences(before, after);
  const present = [...REMEDIES].reverse().filter((remedy) => found.some((one) => one.remedy === remedy));
  const reasons = present.map((remedy) => {
    const named = found.filter((one) => one.remedy === remedy).map(({ what }) => what);
    const more = named.length > NAMED ? `, and ${named.length - NAMED} more` : "";
    return `${LEADS[remedy]}: ${named.slice(0, NAMED).join(", ")}${more}.`;
  });
  const [least] = present;
  if (!least) return { least: SHOWN, reasons: ["Nothing that bears on a run or its score has changed."] };
  const obstacle = least === GRADED && whyNoRegrade(after.spec);
  return obstacle ? { least: SEEN, reasons: [...reasons, obstacle] } : { least, reasons };
}
