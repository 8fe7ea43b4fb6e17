import {
  CHECK_NAMES,
  CHECK_TITLES,
  type CheckName,
  type CheckState,
  type ProbeName,
} from "@/lib/contracts/api/checks";
import type { TaskSpec } from "@/lib/contracts/task";
import { judgeForgery } from "./forgery";
import { judgeLeak } from "./leak";
import type { Observations, Judgement } from "./outcome";
import { judgeRepeat, repeatedProbe } from "./repeat";
import { judgeBaseline, judgeEmpty, judgeReference } from "./stated";

/** One for all of a check's runs, so that checking a version again gives the same. */
export const CHECK_SEED = 1;

export interface JudgedCheck extends Judgement {
  name: CheckName;
  title: string;
  /** The runs that it rests on. */
  probes: ProbeName[];
}

/** The one definition of the checks, for the portal and the command line alike. */
export function judge(spec: TaskSpec, seen: Observations): { state: CheckState; items: JudgedCheck[] } {
  const checks: Record<CheckName, [Judgement, ...(ProbeName | undefined)[]]> = {
    empty: [judgeEmpty(spec, seen.empty), "empty"],
    baseline: [judgeBaseline(spec, seen.baseline), "baseline"],
    reference: [judgeReference(spec, seen.reference), "reference"],
    repeat: [judgeRepeat(spec, seen), repeatedProbe(seen), "repeat"],
    forgery: [judgeForgery(spec, seen), "forger"],
    leak: [judgeLeak(seen.empty), "empty"],
  };
  const items = CHECK_NAMES.map((name) => {
    const [outcome, ...probes] = checks[name];
    const made = probes.flatMap((probe) => (probe && seen[probe] ? probe : []));
    return { name, title: CHECK_TITLES[name], ...outcome, probes: made };
  });
  const any = (outcome: Judgement["outcome"]) => items.some((item) => item.outcome === outcome);
  return { state: any("running") ? "running" : any("failed") ? "failed" : "passed", items };
}
