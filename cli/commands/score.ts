import { setFlagsFromString } from "node:v8";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_SEED, INTERVAL_METHODS, MAX_K, parseStat } from "@/lib/scoring";
import { OUTPUTS, type OutputFormat, printBoard } from "../score/print";
import { scoreFile, type ScoreOptions } from "../score/score-file";
import { examples } from "../terminal/help";

const TABLES = `
A table of runs has the columns entry, task, run and score. It may also have
subtask, metric, status, cost_usd, hours, model and claimed.
A reference table has task and reference. It may also have subtask, metric,
baseline, direction (higher or lower), primary and cap.`;

function parsing<T>(read: (text: string) => T | null, wanted: string) {
  return (text: string): T => {
    const value = read(text);
    if (value === null) throw new InvalidArgumentError(`Use ${wanted}.`);
    return value;
  };
}

const numberIf = (isFit: (value: number) => boolean) => (text: string) =>
  text.trim() !== "" && isFit(Number(text)) ? Number(text) : null;

export function addScore(program: Command): void {
  const command = program
    .command("score")
    .description("Rank a file of results, with intervals. It needs no portal")
    .argument(
      "<file...>",
      "tables of runs (CSV, TSV or JSON Lines; - for stdin), Harbor jobs, Inspect logs or METR runs",
    )
    .option("--reference <file>", "a table of each task's reference and baseline")
    .addOption(
      new Option("--normalize <how>", "ratio is the default with --reference, and none without").choices([
        "ratio",
        "gap",
        "none",
      ]),
    )
    .option(
      "--floor <score>",
      "the least that a result counts for, and what a missing one gets",
      parsing(numberIf(Number.isFinite), "a number, such as 0 or -1"),
    )
    .addOption(
      new Option("--stat <name>", "best@K, mean, median or iqm")
        .argParser(parsing(parseStat, `mean, median, iqm or best@K, with K from 1 to ${MAX_K}`))
        .default("best@3"),
    )
    .addOption(
      new Option("--interval <method>", "how to resample").choices(INTERVAL_METHODS).default("expanded"),
    )
    .option(
      "--seed <n>",
      "the seed of the resamples",
      parsing(numberIf(Number.isSafeInteger), "a whole number"),
      DEFAULT_SEED,
    )
    .option("--entry <name>", "a name for the one entry of a job or a log")
    .option("--metric <name>", "which reward or scorer is the score, where a job or a log has several");

  const outputs = Object.keys(OUTPUTS) as OutputFormat[];
  for (const output of outputs) {
    const others = outputs.filter((other) => other !== output);
    command.addOption(new Option(`--${output}`, `print ${OUTPUTS[output]}`).conflicts(others));
  }

  command
    .addHelpText("after", TABLES)
    .addHelpText(
      "after",
      examples(
        "assay score runs.csv --stat mean",
        "assay score runs.csv --reference reference.csv --latex > table.tex",
        "assay score logs/*.eval --stat mean",
        "assay score runs.csv --json | jq '.entries[] | [.entry, .score, .low, .high]'",
      ),
    )
    .action(async (files: string[], options: ScoreOptions & Partial<Record<OutputFormat, true>>) => {
      // Left to double step by step, the young generation is collected many times over for a large table.
      setFlagsFromString("--semi-space-growth-factor=16");
      await printBoard(
        await scoreFile(files, options),
        outputs.find((output) => options[output]),
      );
    });
}
