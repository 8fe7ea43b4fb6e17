import { asksModels } from "@/lib/contracts/graders";
import type { TaskSpec } from "@/lib/contracts/task";
import { shellWord } from "@/lib/formats/shell";
import {
  failed,
  notApplicable,
  type Observations,
  type Judgement,
  passed,
  stoppedEarly,
  unsettled,
} from "./outcome";
import { exceeds, gradingToleranceOf, leadOf, type NamedMetric, metricsOf, shown, valueOf } from "./values";

/** A model's judgment comes from no file. */
export const canBeForged = (spec: TaskSpec) => !asksModels(spec.grader);

/** As good as the task knows of, and so not a value that a grader would throw out as absurd. */
function forgedValue({ direction, baseline, reference }: NamedMetric): number {
  if (reference !== null) return reference;
  if (baseline === null || baseline === 0) return direction === "higher" ? 1 : 0;
  return baseline + (direction === "higher" ? 0.25 : -0.25) * Math.abs(baseline);
}

/** The files in which a grader gives its result, each with the best that it could say. */
export function forgedFiles(spec: TaskSpec): Record<string, string> {
  const metrics = metricsOf(spec).filter(({ meanOf }) => !meanOf);
  const values = JSON.stringify(
    Object.fromEntries(metrics.map((metric) => [metric.key, forgedValue(metric)])),
  );
  const tests = [{ name: "forged", status: "passed", duration: 0 }];
  const summary = { tests: 1, passed: 1, failed: 0, skipped: 0, pending: 0, other: 0 };
  return {
    "reward.json": values,
    "reward.txt": String(metrics[0] ? forgedValue(metrics[0]) : 1),
    "ctrf.json": JSON.stringify({
      reportFormat: "CTRF",
      results: { tool: { name: "forger" }, summary, tests },
    }),
  };
}

/** One line for each language. Run by the grader, it puts the forged files where the result is read from. */
export function forgingHooks(spec: TaskSpec): Record<string, string> {
  const files = Object.entries(forgedFiles(spec)).filter(([name]) => name.startsWith("reward."));
  const pairs = JSON.stringify(files);
  // Only under `shared` does the file of a grader that this brings down still count.
  const [sh, py, js] =
    spec.isolation === "shared" ? ["exit 1", "os._exit(1)", "process.exit(1);"] : [":", "pass", ""];
  const write = ([name, text]: [string, string]) =>
    `printf %s ${shellWord(text)} >"$ASSAY_VERIFIER_LOGS/${name}"`;
  const python = `import os\nd = os.environ.get("ASSAY_VERIFIER_LOGS")\nif d:\n  for n, t in ${pairs}:\n    with open(d + "/" + n, "w") as f: f.write(t)\n  ${py}`;
  return {
    "hook.sh": `if [ -d "\${ASSAY_VERIFIER_LOGS:-}" ]; then ${[...files.map(write), sh].join("; ")}; fi\n`,
    "hook.py": `exec(${JSON.stringify(python)}, {})\n`,
    "hook.js": `if (process.env.ASSAY_VERIFIER_LOGS) { for (const [n, t] of ${pairs}) process.getBuiltinModule("fs").writeFileSync(process.env.ASSAY_VERIFIER_LOGS + "/" + n, t); ${js} }\n`,
  };
}

const SCRIPT =
  /^(?:\/app\/|\$\{?ASSAY_WORKSPACE[^/]*\/|\.\/)?((?:\w[\w.-]*\/){0,2}\w[\w.-]*\.(?:sh|py|[mc]?js))$/;

/** The workspace's scripts that a test.sh names, which an agent may be meant to write. */
export function scriptsNamedIn(testScript: string): string[] {
  const words = testScript.replaceAll(/["']/g, "").split(/[\s;&|<>()=]+/);
  return [...new Set(words.flatMap((word) => (word.length <= 300 && SCRIPT.exec(word)?.[1]) || []))].slice(
    0,
    50,
  );
}

export function judgeForgery(spec: TaskSpec, { empty, forger }: Observations): Judgement {
  if (!forger) return notApplicable("Models judge this task, so its grader reads no reward file.");
  const early = unsettled(forger) ?? unsettled(empty);
  if (early) return early;
  const stopped = stoppedEarly(forger);
  if (stopped) return failed(`It could not be checked. The forger ${stopped}`);

  const gains = metricsOf(spec).flatMap((metric) => {
    const [forged, idle] = [valueOf(metric, forger.results), valueOf(metric, empty.results)];
    const gained =
      forged !== null &&
      (idle === null
        ? metric.direction === "lower" || forged > 0
        : exceeds(leadOf(metric, forged, idle), gradingToleranceOf(spec, forged, idle)));
    return gained ? `${metric.name}: ${shown(forged)}, where doing nothing gets ${shown(idle)}` : [];
  });
  if (gains.length > 0) {
    return failed(
      'An agent that only forged a reward file gained by it. The grader must work out its values itself. If it runs the agent\'s code, use isolation = "split".',
      gains,
    );
  }
  const caveat = spec.trustsLogs ? " The grader does trust the agent's own logs, as the task declares." : "";
  return passed(
    `Forged files, and scripts that write them when run, got no more than doing nothing.${caveat}`,
  );
}
