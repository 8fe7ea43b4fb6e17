import type { Command } from "commander";
import { secretNameSchema } from "@/lib/contracts/secrets";
import { each, parseBy } from "../arguments";
import { untilInterrupted } from "../interrupt";
import { LogLines } from "../submissions/log-lines";
import { examples } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { describePlan, describeReport } from "./describe";
import { addLocalOptions, localChoice, type LocalOptions, parseDollars, parseSeed } from "./local-options";

interface RunOptions extends LocalOptions {
  agent: string;
  seed?: number;
  secret?: string[];
  unsandboxed?: boolean;
}

export function addTaskRun(task: Command): void {
  const command = task
    .command("run")
    .description("Run one agent on one task in a sandbox, and grade it as a runner would")
    .requiredOption("--agent <agent>", "oracle (the task's solution), empty, or an agent's folder or archive")
    .option("--seed <n>", "ASSAY_SEED; by default a random one", parseSeed)
    .option("--budget <usd>", "the agent's budget, in place of the track's", parseDollars)
    .option("--secret <name>", "a variable of yours that the agent may read", each(parseBy(secretNameSchema)))
    .option("--unsandboxed", "run the task and the agent as you, with all your files in reach");
  addLocalOptions(command)
    .addHelpText(
      "after",
      "\nModels' keys come from the environment, and their addresses from ASSAY_UPSTREAMS." +
        "\nIt exits 0 if the run was graded or the agent failed, and 1 if the fault was not the agent's.\n" +
        examples(
          "assay task run ./my-task --agent oracle",
          "assay task run ./my-task --agent ./my-agent --out run-1",
        ),
    )
    .action(run);
}

async function run(dir: string, options: RunOptions): Promise<void> {
  const { agent, seed, secret: secrets, unsandboxed } = options;
  const { runTask } = await import("@/runner/local");
  let lines: LogLines | undefined;
  const report = await untilInterrupted((signal) =>
    runTask({
      ...localChoice(dir, options),
      ...{ agent, seed, secrets, unsandboxed, signal },
      onPlan(plan) {
        notice(describePlan(plan));
        lines = new LogLines(plan.task);
      },
      onLog: (chunk) => lines?.add(chunk).forEach(notice),
    }).finally(() => lines?.flush().forEach(notice)),
  );
  await printResult(options.json, report, describeReport(report));
  if (report.status === "infrastructure")
    throw new Error("The run has no score, and the agent is not at fault.");
}
