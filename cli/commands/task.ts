import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { modelIdSchema, type Price, priceSchema } from "@/lib/contracts/models";
import { secretNameSchema } from "@/lib/contracts/secrets";
import { ownPath } from "@/lib/server/root";
import { parseBy, parseSlug } from "../arguments";
import { untilInterrupted } from "../interrupt";
import { LogLines } from "../submissions/log-lines";
import { describePlan, describeReport } from "../task/describe";
import { addTaskDownload } from "../task/download";
import { addTaskInit } from "../task/init";
import { addTaskPropose, addTaskUpload } from "../task/send";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

interface RunOptions extends JsonOption {
  agent: string;
  task?: string;
  benchmark?: string;
  track?: string;
  seed?: number;
  time?: number;
  budget?: number;
  network?: "none" | "open";
  gpus?: number;
  secret?: string[];
  judge?: string[];
  manuscriptReviewer?: string;
  judgeBudget?: number;
  price?: [string, Price][];
  out?: string;
  withoutDataset?: string[];
  prepare?: boolean;
  unsandboxed?: boolean;
}

const number = (pattern: RegExp, error: string) =>
  parseBy(z.string().regex(pattern, error).transform(Number));
const parseSeed = number(/^\d{1,10}$/, "must be a whole number, such as 42");
const parseSeconds = number(/^[1-9]\d{0,5}$/, "must be a number of seconds, from 1 to 999999");
const parseDollars = number(/^\d{1,5}(\.\d+)?$/, "must be dollars, such as 2.50");
const parseGpus = number(/^\d{1,2}$/, "must be a number of GPUs, such as 0");
const parseModel = parseBy(modelIdSchema);

function parsePrice(text: string): [string, Price] {
  const [model = "", figures = ""] = text.split("=");
  const [input, output, maxInputTokens, maxOutputTokens] = figures
    .split(",")
    .map((each) => Number(each || NaN));
  const price = priceSchema.safeParse({ input, output, maxInputTokens, maxOutputTokens });
  if (price.success) return [parseModel(model), price.data];
  throw new InvalidArgumentError(
    "It must be a model, its dollars for a million tokens in and out, and its most tokens in and out, as in local/qwen3=0,0,32768,8192.",
  );
}

const each =
  <Value>(parse: (text: string) => Value) =>
  (text: string, earlier: Value[] = []) => [...earlier, parse(text)];

export function addTask(program: Command): void {
  const task = program
    .command("task")
    .description("Write a task, try it on this machine, and send it to a portal");
  addTaskInit(task);
  addTaskRun(task);
  addTaskUpload(task);
  addTaskPropose(task);
  addTaskDownload(task);
}

function addTaskRun(task: Command): void {
  task
    .command("run")
    .description("Run one agent on one task in a sandbox, and grade it as a runner would")
    .argument("<dir>", "a task's folder or, with --task, a benchmark's folder or checkout")
    .requiredOption("--agent <agent>", "oracle (the task's solution), empty, or an agent's folder or archive")
    .option("--task <slug>", "the task, where <dir> holds several", parseSlug)
    .option("--benchmark <slug>", "the benchmark, where a checkout serves several", parseSlug)
    .option("--track <slug>", "the track, which sets the limits", parseSlug)
    .option("--seed <n>", "ASSAY_SEED; by default a random one", parseSeed)
    .option("--time <seconds>", "the agent's time, in place of the track's and the task's", parseSeconds)
    .option("--budget <usd>", "the agent's budget, in place of the track's", parseDollars)
    .addOption(new Option("--network <kind>", "in place of the track's").choices(["none", "open"]))
    .option("--gpus <n>", "in place of the track's; 0 tries the task with none", parseGpus)
    .option("--secret <name>", "a variable of yours that the agent may read", each(parseBy(secretNameSchema)))
    .option("--judge <model>", "in place of the task's judge; once for each reviewer", each(parseModel))
    .option("--manuscript-reviewer <model>", "the model that reviews the paper alone", parseModel)
    .option("--judge-budget <usd>", "the most that the judging may cost", parseDollars)
    .option("--price <model=in,out,window,reply>", "for a model that the list lacks", each(parsePrice))
    .option("--out <dir>", "keep the workspace, logs, findings and result in this new folder")
    .option("--without-dataset <name>", "a data set that this machine lacks, or all", each(parseSlug))
    .option("--prepare", "let the benchmark's prepare.mjs run, with no sandbox")
    .option("--unsandboxed", "run the task and the agent as you, with all your files in reach")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      "\nModels' keys come from the environment, and their addresses from ASSAY_UPSTREAMS." +
        "\nIt exits 0 if the run was graded or the agent failed, and 1 if the fault was not the agent's.\n" +
        examples(
          "assay task run catalog/starter/tasks/forecasting --agent oracle",
          "assay task run ./my-task --agent ./my-agent --out run-1",
        ),
    )
    .action(run);
}

async function run(dir: string, options: RunOptions): Promise<void> {
  const {
    task,
    benchmark,
    judge: judges,
    manuscriptReviewer,
    judgeBudget: judgeBudgetUsd,
    prepare,
  } = options;
  const { runTask } = await import("@/runner/local");
  let lines: LogLines | undefined;
  const report = await untilInterrupted((signal) =>
    runTask({
      ...options,
      source: {
        ...{ dir, task, benchmark, judges, manuscriptReviewer, judgeBudgetUsd, prepare },
        withoutDatasets: options.withoutDataset,
        catalog: ownPath("catalog"),
      },
      limits: {
        timeSec: options.time,
        budgetUsd: options.budget,
        network: options.network,
        gpus: options.gpus,
      },
      secrets: options.secret,
      prices: Object.fromEntries(options.price ?? []),
      signal,
      onNotice: notice,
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
