import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { type Price, priceSchema } from "@/lib/contracts/models";
import { ownPath } from "@/lib/server/root";
import { each, parseBy, parseModel, parseSlug } from "../arguments";
import { jsonOption, type JsonOption } from "../terminal/help";
import { notice } from "../terminal/output";

export interface LocalOptions extends JsonOption {
  task?: string;
  benchmark?: string;
  track?: string;
  time?: number;
  budget?: number;
  network?: "none" | "open";
  gpus?: number;
  judge?: string[];
  manuscriptReviewer?: string;
  judgeBudget?: number;
  price?: [string, Price][];
  out?: string;
  withoutDataset?: string[];
  prepare?: boolean;
}

const number = (pattern: RegExp, error: string) =>
  parseBy(z.string().regex(pattern, error).transform(Number));
export const parseSeed = number(/^\d{1,10}$/, "must be a whole number, such as 42");
const parseSeconds = number(/^[1-9]\d{0,5}$/, "must be a number of seconds, from 1 to 999999");
export const parseDollars = number(/^\d{1,5}(\.\d+)?$/, "must be dollars, such as 2.50");
const parseGpus = number(/^\d{1,2}$/, "must be a number of GPUs, such as 0");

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

/** What every command takes that runs a task on this machine. */
export const addLocalOptions = (command: Command) =>
  command
    .argument("<dir>", "a task's folder or, with --task, a benchmark's folder or checkout")
    .option("--task <slug>", "the task, where <dir> holds several", parseSlug)
    .option("--benchmark <slug>", "the benchmark, where a checkout serves several", parseSlug)
    .option("--track <slug>", "the track, which sets the limits", parseSlug)
    .option("--time <seconds>", "the agent's time, in place of the track's and the task's", parseSeconds)
    .addOption(new Option("--network <kind>", "in place of the track's").choices(["none", "open"]))
    .option("--gpus <n>", "in place of the track's; 0 tries the task with none", parseGpus)
    .option("--judge <model>", "in place of the task's judge; once for each reviewer", each(parseModel))
    .option("--manuscript-reviewer <model>", "the model that reviews the paper alone", parseModel)
    .option("--judge-budget <usd>", "the most that the judging may cost", parseDollars)
    .option("--price <model=in,out,window,reply>", "for a model that the list lacks", each(parsePrice))
    .option("--out <dir>", "keep the workspace, logs, findings and result in this new folder")
    .option("--without-dataset <name>", "a data set that this machine lacks, or all", each(parseSlug))
    .option("--prepare", "let the benchmark's prepare.mjs run, with no sandbox")
    .addOption(jsonOption());

export function localChoice(dir: string, options: LocalOptions) {
  const { task, benchmark, track, judge: judges, manuscriptReviewer, prepare, out } = options;
  return {
    source: {
      ...{ dir, task, benchmark, judges, manuscriptReviewer, prepare },
      judgeBudgetUsd: options.judgeBudget,
      withoutDatasets: options.withoutDataset,
      catalog: ownPath("catalog"),
    },
    track,
    out,
    limits: {
      timeSec: options.time,
      budgetUsd: options.budget,
      network: options.network,
      gpus: options.gpus,
    },
    prices: Object.fromEntries(options.price ?? []),
    onNotice: notice,
  };
}
