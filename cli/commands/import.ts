import { Option, type Command } from "commander";
import { importRequestSchema } from "@/lib/contracts/api/imports";
import { numberText, parseBy, parseSlug } from "../arguments";
import { importFiles } from "../import/import-files";
import { examples, jsonOption } from "../terminal/help";

const { source, create } = importRequestSchema.shape;
const settings = create.unwrap().shape;

const ABOUT = `
The files are read here. Only names and numbers are sent, and the texts of
reviewed papers and their reviews. They are stored whole or not at all. Runs
that the portal already has are skipped.`;

export function addImport(program: Command): void {
  program
    .command("import")
    .description("Put results from elsewhere on a board, labelled self-reported")
    .argument(
      "<path...>",
      "tables of runs (- for stdin), Harbor jobs, Inspect logs, METR runs, or folders of papers or of runs",
    )
    .requiredOption("--benchmark <slug>", "the benchmark, as in its board's address", parseSlug)
    .option("--lab <slug>", "the lab to import for (default: the token's)", parseSlug)
    .option("--track <slug>", "the track whose limits the runs kept to (default: none)", parseSlug)
    .option("--entry <name>", "a name for the one entry of a job or a log")
    .option("--metric <name>", "which reward or scorer is the score, where a job or a log has several")
    .option("--private", "keep the entries off the board until your lab publishes them")
    .option("--source <url>", "where a reader can check these results", parseBy(source))
    .option("--dry-run", "show what would be added, and store nothing")
    .addOption(jsonOption())
    .optionsGroup("For maintainers:")
    .option("--create", "make the benchmark from these results, unless it exists")
    .option("--name <name>", "its name (default: its slug)", parseBy(settings.name))
    .option("--summary <text>", "a few sentences about it", parseBy(settings.summary))
    .option("--reference <file>", "a table of each task's reference and baseline")
    .addOption(
      new Option("--normalize <how>", "ratio is the default with --reference, and none without").choices(
        settings.normalization.unwrap().options,
      ),
    )
    .option(
      "--floor <score>",
      "the least that a result counts for, and what a missing one gets",
      parseBy(numberText("must be a number, such as 0 or -1")),
    )
    .option("--stat <name>", "what it ranks by: best@K, mean, median or iqm", parseBy(settings.defaultStat))
    .addHelpText("after", ABOUT)
    .addHelpText(
      "after",
      examples(
        "assay import runs.csv --benchmark starter --dry-run",
        'assay import jobs/monday --benchmark my-bench --entry "My agent"',
        'assay import runs.jsonl --benchmark my-bench --create --name "My benchmark"',
      ),
    )
    .action(importFiles);
}
