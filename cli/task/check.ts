import type { Command } from "commander";
import { counted } from "@/lib/contracts/amounts";
import { PROBE_TITLES } from "@/lib/contracts/api/checks";
import { ownPath } from "@/lib/server/root";
import type { LocalCheck } from "@/runner/local/check";
import { untilInterrupted } from "../interrupt";
import { LogLines } from "../submissions/log-lines";
import { examples } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { addLocalOptions, localChoice, type LocalOptions } from "./local-options";

interface CheckOptions extends LocalOptions {
  baseline?: string;
  verbose?: boolean;
}

export function addTaskCheck(task: Command): void {
  const command = task
    .command("check")
    .description("Check a task's values, grader and starting files, as a portal does before publishing")
    .option("--baseline <command>", "what gives the baseline's values, in place of baseline.command")
    .option("--verbose", "show each run's log");
  addLocalOptions(command)
    .addHelpText(
      "after",
      "\nIt exits 0 if no check failed, 1 if one failed or could not be run, and 2 if the task cannot be read.\n" +
        examples(
          "assay task check ./my-task",
          'assay task check ./my-task --baseline "node baseline.mjs" --verbose',
        ),
    )
    .action(check);
}

const OUTCOMES = { passed: "passed", failed: "FAILED", "not-applicable": "n/a", running: "open" };
const INDENT = 8;

const describeCheck = ({ task, version, track, items }: LocalCheck) => [
  `${task}, version ${version.slice(0, 12)}, on the track ${track}`,
  ...items.flatMap(({ outcome, title, detail }) => [
    "",
    OUTCOMES[outcome].padEnd(INDENT) + title,
    ...detail.split("\n").map((line) => " ".repeat(INDENT) + line),
  ]),
];

async function check(dir: string, options: CheckOptions): Promise<void> {
  const { checkTask } = await import("@/runner/local/check");
  let lines: LogLines | undefined;
  const flush = () => lines?.flush().forEach(notice);
  const report = await untilInterrupted((signal) =>
    checkTask({
      ...localChoice(dir, options),
      ...{ signal, baseline: options.baseline, agentsDir: ownPath("agents") },
      onProbe(probe) {
        flush();
        notice(`Running the ${PROBE_TITLES[probe].toLowerCase()}.`);
        if (options.verbose) lines = new LogLines(probe);
      },
      onLog: (_, chunk) => lines?.add(chunk).forEach(notice),
    }).finally(flush),
  );
  await printResult(options.json, report, describeCheck(report));
  const failures = report.items.filter(({ outcome }) => outcome === "failed").length;
  const logs = options.verbose ? "" : " For the runs' logs, add --verbose.";
  if (report.state !== "passed") throw new Error(`${counted(failures, "check")} failed.${logs}`);
}
