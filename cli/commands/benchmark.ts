import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Option, type Command } from "commander";
import type { Api } from "@/lib/client/api";
import { proposeCheckout } from "@/lib/client/propose";
import { pushCheckout, type PushOptions } from "@/lib/client/push";
import { noteSchema, REMEDIES, type Remedy } from "@/lib/contracts/api/corrections";
import { pushRequestSchema } from "@/lib/contracts/api/pushes";
import { Refusal } from "@/lib/contracts/errors";
import { judgingFields } from "@/lib/contracts/graders/judges";
import { ownPath } from "@/lib/server/root";
import { each, numberText, parseBy, parseModel, parseSlug } from "../arguments";
import { addCorrection, reportCorrection, WAIT_HELP } from "../benchmarks/correction";
import { describePush } from "../benchmarks/describe";
import { onInterrupt } from "../interrupt";
import { connectWithToken } from "../portal/connect";
import { throughOutages } from "../portal/retry";
import { examples, jsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

const PATIENCE_MIN = 1;

interface Flags extends Omit<PushOptions, "judges" | "judgeBudgetUsd" | "withoutDatasets"> {
  judge?: string[];
  judgeBudget?: number;
  withoutDataset?: string[];
  propose?: boolean;
  remedy?: Remedy;
  wait?: boolean;
  json?: boolean;
}

async function push(
  dir: string,
  { judge, judgeBudget, withoutDataset, json, propose, wait, ...flags }: Flags,
) {
  if (!propose && (wait || flags.remedy))
    throw new Refusal("invalid", "--remedy and --wait go with --propose.");
  const options = { ...flags, judges: judge, judgeBudgetUsd: judgeBudget, withoutDatasets: withoutDataset };
  const portal = await connectWithToken();
  // Reading a checkout can take minutes, which would be wasted on a token that cannot push.
  if (!(await portal.api("GET /me", {})).user?.maintainer)
    throw new Refusal(
      "forbidden",
      `Only a maintainer can push, and the token from ${portal.tokenSource} is not one's.`,
    );
  // Each step of a push is safe to repeat.
  const api: Api = (route, input) => throughOutages(PATIENCE_MIN, () => portal.api(route, input));

  const scratch = await mkdtemp(join(tmpdir(), "assay-"));
  const tidy = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  const places = { dir, scratch, catalog: ownPath("catalog") };
  if (propose) {
    const made = await onInterrupt(tidy, () => proposeCheckout(api, places, options, notice).finally(tidy));
    made.notices.forEach(notice);
    return reportCorrection(portal, made.correction, { wait, json });
  }
  const pushed = await onInterrupt(tidy, () => pushCheckout(api, places, options, notice).finally(tidy));
  pushed.notices.forEach(notice);
  await printResult(json, pushed, describePush(pushed, portal.url));
}

const parseSlugs = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text.split(",").map((slug) => parseSlug(slug.trim())),
];

const ABOUT = `
DIR is a benchmark folder (benchmark.toml and tasks/), a folder of Harbor tasks, or
a checkout of one of the catalog's benchmarks. Only the tasks that the portal lacks
are sent. The push is stored whole or not at all, and repeating it changes nothing.
A benchmark folder's prepare.mjs is run here, as you.`;

export function addBenchmark(program: Command): void {
  const benchmark = program
    .command("benchmark")
    .description("Host a benchmark's tasks, and correct them")
    .addHelpText("after", examples("assay benchmark push ./my-benchmark", "assay benchmark correction list"));
  benchmark
    .command("push")
    .description("Make a benchmark runnable here, or give it a new edition")
    .argument("<dir>", "a benchmark's folder or checkout")
    .option("--benchmark <slug>", "which benchmark is meant, where a checkout serves several", parseSlug)
    .option("--as <slug>", "push it to a board of its own, under this slug", parseSlug)
    .option("--name <name>", "that board's name", parseBy(pushRequestSchema.shape.name))
    .option("--tasks <a,b>", "only these tasks", parseSlugs)
    .option(
      "--without-dataset <name>",
      "let tasks run without this data set, or all (repeatable)",
      parseSlugs,
    )
    .option(
      "--show-instructions",
      "show each task's instruction on its public page (default: only a benchmark folder's)",
    )
    .option("--no-show-instructions", "show only each task's summary there")
    .option("--force", "go on although entries lose their runs or change their scores")
    .option("--note <text>", "what changed and why, shown with the board", parseBy(noteSchema))
    .option("--dry-run", "show what would change, and store nothing")
    .addOption(jsonOption())
    .optionsGroup("To keep the runs that a board has:")
    .addOption(
      new Option(
        "--propose",
        "preview the changed tasks and scoring rules as a correction, and pin nothing yet",
      ).conflicts(["force", "dryRun", "note", "name", "showInstructions"]),
    )
    .addOption(new Option("--remedy <kind>", "a stronger remedy than the changes call for").choices(REMEDIES))
    .option("--wait", WAIT_HELP)
    .optionsGroup("Where models judge:")
    .option(
      "--judge <provider/model>",
      "a rubric's judge, or one of a paper's reviewers (repeatable)",
      each(parseModel),
    )
    .option("--manuscript-reviewer <provider/model>", "a reviewer that reads only the paper", parseModel)
    .option(
      "--judge-budget <usd>",
      "the most that judging one run may cost",
      parseBy(numberText("must be a number of dollars").pipe(judgingFields.budget_usd)),
    )
    .option("--lab <slug>", "the lab whose keys pay for judging (default: the token's)", parseSlug)
    .addHelpText("after", ABOUT)
    .addHelpText(
      "after",
      examples(
        "assay benchmark push ./my-benchmark",
        "assay benchmark push ./checkout --judge openai/gpt-5.4-mini --dry-run",
        "assay benchmark push ./checkout --tasks one,two --as trial",
        "assay benchmark push ./my-benchmark --propose --wait",
      ),
    )
    .action(push);
  addCorrection(benchmark);
}
