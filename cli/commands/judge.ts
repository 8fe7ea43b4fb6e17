import { type Command, Option } from "commander";
import { Refusal } from "@/lib/contracts/errors";
import { judgingFields } from "@/lib/contracts/graders/judges";
import { quoteAll } from "@/lib/formats/wording";
import { reportAgreement } from "@/lib/scoring/agreement";
import { numberText, parseBy, parseModel } from "../arguments";
import { untilInterrupted } from "../interrupt";
import { describeAgreement } from "../judge/describe";
import { pairLeaves, type NamedTree, treesAt } from "../judge/trees";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

interface Flags extends JsonOption {
  predictions?: string;
  judge?: string;
  budget?: number;
  out?: string;
  papers?: string;
  parallel: number;
  only?: string[];
  codeDev?: boolean;
}

const refuse = (message: string) => new Refusal("invalid", message);

function choose(trees: NamedTree[], only: string[] | undefined): NamedTree[] {
  const names = trees.map(({ name }) => name);
  const unknown = only?.filter((name) => !names.includes(name)) ?? [];
  if (unknown.length > 0)
    throw refuse(`--only: there is no ${quoteAll(unknown)}. There are ${quoteAll(names)}.`);
  return trees.filter(({ name }) => only?.includes(name) ?? true);
}

async function storedPredictions(target: string, expected: NamedTree[]): Promise<NamedTree[]> {
  const found = await treesAt(target);
  // Two lone files are meant for each other, whatever they are called.
  if (found.length === 1 && expected.length === 1 && !found[0]!.name.includes("/"))
    return [{ ...found[0]!, name: expected[0]!.name }];
  const missing = expected
    .map(({ name }) => name)
    .filter((name) => !found.some((tree) => tree.name === name));
  if (missing.length === expected.length)
    throw refuse(`${target} has no predictions for ${quoteAll(missing)}.`);
  if (missing.length > 0)
    notice(`There are no predictions for ${quoteAll(missing)}, whose leaves count as not answered.`);
  return found;
}

async function freshPredictions(
  expected: NamedTree[],
  { judge, budget, out, codeDev = false, parallel, papers }: Flags,
) {
  if (!judge) throw refuse("Give --predictions to compare stored grades, or --judge to have a model grade.");
  if (budget === undefined || !out)
    throw refuse("--judge needs --budget, the most dollars to spend, and --out, a folder for its answers.");
  const { runJudge } = await import("../judge/run");
  const trial = { model: judge, budgetUsd: budget, out, codeDev, parallel, papers };
  return untilInterrupted((signal) => runJudge(expected, { ...trial, signal }));
}

async function evaluate(target: string, flags: Flags): Promise<void> {
  const { predictions, codeDev = false } = flags;
  const expected = choose(await treesAt(target), flags.only);
  const { predicted, judge, costUsd } = predictions
    ? { predicted: await storedPredictions(predictions, expected), judge: null, costUsd: null }
    : await freshPredictions(expected, flags);
  const report = reportAgreement(
    expected.map((tree) => ({
      name: tree.name,
      pairs: pairLeaves(tree, predicted.find(({ name }) => name === tree.name)?.root, codeDev),
    })),
  );
  const lines = describeAgreement(report);
  if (judge)
    lines.push(
      `Judged by the model ${judge.model}, with prompt ${judge.prompt.slice(0, 12)}. This run cost $${costUsd.toFixed(4)}.`,
    );
  await printResult(flags.json, { ...report, codeDev, judge, costUsd }, lines);
  if (judge && report.unanswered > 0)
    throw new Error(
      "Grading is incomplete. Run the command again to ask only for the leaves that have no grade.",
    );
}

const number = numberText("must be a number");

const ABOUT = `
EXPECTED is a graded tree, a folder of them, or a checkout that has data/judge_eval.
With --judge, keys come from the environment (OPENAI_API_KEY and the like)
and addresses from ASSAY_UPSTREAMS. No submission is run.`;

export function addJudge(program: Command): void {
  program
    .command("judge")
    .description("Measure a rubric's judge")
    .addHelpText("after", examples("assay judge eval expected.json --predictions graded.json"))
    .command("eval")
    .description("Give a judge's precision, recall and F1 against graded trees. It needs no portal")
    .argument("<expected>", "the true grades")
    .addOption(
      new Option("--predictions <path>", "a judge's stored grades, under the same names").conflicts([
        "judge",
        "budget",
        "out",
        "papers",
      ]),
    )
    .option("--only <a,b>", "only these trees", (text) => text.split(",").map((name) => name.trim()))
    .option("--code-dev", 'count only the "Code Development" leaves')
    .addOption(jsonOption())
    .optionsGroup("To have a model grade the submissions:")
    .option("--judge <provider/model>", "the model", parseModel)
    .option(
      "--budget <usd>",
      "the most that this run of the command may spend",
      parseBy(number.pipe(judgingFields.budget_usd)),
    )
    .option("--out <dir>", "where its answers are kept; those there already are not asked for again")
    .option("--papers <dir>", "the papers' folders (default: papers, beside the examples' folder)")
    .option(
      "--parallel <n>",
      "how many questions may be open at once",
      parseBy(number.pipe(judgingFields.parallel.unwrap())),
      8,
    )
    .addHelpText("after", ABOUT)
    .addHelpText(
      "after",
      examples(
        "assay judge eval expected.json --predictions graded.json",
        "assay judge eval ./checkout --judge openai/gpt-5.4-mini --budget 50 --out trial",
      ),
    )
    .action(evaluate);
}
