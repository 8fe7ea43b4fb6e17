import type { Command } from "commander";
import { formatScore } from "@/lib/boards/format";
import { counted, formatCount } from "@/lib/contracts/amounts";
import type { RubricReport } from "@/lib/contracts/api/rubrics";
import { parseJson } from "@/lib/formats/json";
import { checkSize, MAX_TEXT_BYTES } from "@/lib/formats/results/limits";
import { reportOnRubric } from "@/lib/formats/rubric";
import { decodeText } from "@/lib/formats/text";
import { sourceAt } from "../results/sources";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { table } from "../terminal/table";

/** Files round their stored totals to a few places at the least. */
const ROUNDING = 5e-5;

export function addRubric(program: Command): void {
  program
    .command("rubric")
    .description("Work with rubric trees")
    .addHelpText("after", examples("assay rubric score graded.json"))
    .command("score")
    .description("Recompute a graded rubric tree from its leaves. It needs no portal")
    .argument("<file>", "a graded tree, as JSON (- for stdin)")
    .option("--code-dev", 'count only the "Code Development" leaves')
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("assay rubric score graded.json", "assay rubric score graded.json --code-dev --json"),
    )
    .action(async (target: string, { codeDev = false, json }: JsonOption & { codeDev?: boolean }) => {
      const file = await sourceAt(target);
      checkSize(file.path, file.size, MAX_TEXT_BYTES);
      const { text } = decodeText(await file.read(), file.path);
      const report = reportOnRubric(parseJson(text, file.path), file.path, codeDev);
      remarks(report).forEach(notice);
      await printResult(json, report, lines(report));
    });
}

const percent = (score: number) => formatScore(score, "percent");

function lines(report: RubricReport): string[] {
  const rows = [
    { ...report, type: report.codeDev ? "Code-Dev" : "Whole rubric" },
    ...(report.codeDev ? [] : report.types),
  ];
  const cells = rows.map(({ type, score, low, high, leaves }, at) => [
    at === 0 ? type : `  ${type}`,
    score === null ? `${percent(low)} to ${percent(high)}` : percent(score),
    ...[leaves.total, leaves.passed, leaves.failed, leaves.ungraded].map(formatCount),
  ]);
  return table([["", "Score", "Leaves", "Passed", "Failed", "Ungraded"], ...cells], (column) => column > 0);
}

function remarks({ score, stated, leaves, ungraded }: RubricReport): string[] {
  if (score === null) {
    const paths = ungraded.slice(0, 5).map(({ path }) => path || "the root");
    const more = leaves.ungraded > paths.length ? " and more" : "";
    return [
      `Grading is incomplete: ${counted(leaves.ungraded, "leaf has", "leaves have")} no valid grade (${paths.join(", ")}${more}), so the score is a range.`,
    ];
  }
  return stated !== null && Math.abs(stated - score) > ROUNDING
    ? [
        `The file states ${Number(stated.toPrecision(6))}, but its leaves give ${Number(score.toPrecision(6))}.`,
      ]
    : [];
}
