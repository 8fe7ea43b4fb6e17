import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { SUBMISSION } from "@/lib/contracts/graders/rubric";
import { toUsd } from "@/lib/contracts/models";
import { readExamplePaper } from "@/lib/formats/checkouts";
import { lockFolder } from "@/lib/formats/folder-lock";
import { gradedTreeJson } from "@/lib/formats/rubric";
import { sha256 } from "@/lib/formats/signature";
import { quote } from "@/lib/formats/wording";
import { countedPart, leavesOf, type RubricNode, withGrades } from "@/lib/scoring/rubric";
import { type Desk, withOwnDesk } from "@/runner/graders/desk";
import { readExample } from "@/runner/graders/rubric/example";
import { judgeOf } from "@/runner/graders/rubric/judge";
import { judgeTree } from "@/runner/graders/rubric/judge-tree";
import { findIn } from "@/runner/graders/rubric/submission";
import { notice } from "../terminal/output";
import { pacedNotice } from "../terminal/progress";
import { openJournal } from "./journal";
import type { NamedTree } from "./trees";

export interface JudgeOptions {
  model: string;
  budgetUsd: number;
  parallel: number;
  out: string;
  codeDev: boolean;
  papers?: string;
  signal?: AbortSignal;
}

/** Has a model judge each tree's submission, and gives its trees. What `out` holds already is not asked again. */
export async function runJudge(trees: NamedTree[], options: JudgeOptions) {
  const { model, budgetUsd, parallel, out, signal } = options;
  // Whatever is missing must be found before anything is paid for.
  const examples: Example[] = [];
  for (const tree of trees) examples.push(...(await prepare(tree, options)));

  const unlock = lockFolder(
    out,
    (holder) => `${out} is in use by ${holder}. Wait for it, or give another --out.`,
  );
  try {
    return await withOwnDesk({ models: [model], budgetUsd, parallel, signal, note: notice }, async (desk) => {
      const predicted: NamedTree[] = [];
      for (const example of examples)
        predicted.push({ name: example.name, root: await judge(desk, example, options) });
      return { predicted, judge: judgeOf(model), costUsd: toUsd(desk.spentNanoUsd) };
    });
  } finally {
    unlock();
  }
}

type Example = Awaited<ReturnType<typeof prepare>>[number];

async function prepare({ name, root, example }: NamedTree, { papers, codeDev }: JudgeOptions) {
  if (!example) {
    const layout = `PAPER/NAME/grading/expected_result.json beside PAPER/NAME/${SUBMISSION}/`;
    throw new Refusal(
      "invalid",
      `${quote(name)} has no submission to judge. --judge needs a folder of ${layout}.`,
    );
  }
  const rubric = countedPart(
    withGrades(root, () => null),
    codeDev,
  );
  if (!rubric) return [];
  const unfit = leavesOf(rubric).find(({ type, requirement }) => !type || !requirement);
  if (unfit)
    throw new Refusal(
      "invalid",
      `Leaf ${unfit.path} of ${quote(name)} needs "requirements" and a "task_category".`,
    );

  const folder = path.join(example.dir, name);
  const dir = await findIn(folder, SUBMISSION, "isDirectory");
  if (!dir) {
    const fix = `Unpack its ${SUBMISSION}.tar there (tar -xf keeps the files' times), or leave it out with --only.`;
    throw new Refusal("invalid", `${folder} has no folder ${SUBMISSION}/. ${fix}`);
  }
  const paper = await readExamplePaper(example, papers);
  return [{ name, rubric, paper, submission: await readExample(dir, codeDev) }];
}

async function judge(
  desk: Desk,
  { name, ...example }: Example,
  { model, out }: JudgeOptions,
): Promise<RubricNode> {
  const file = path.join(out, name);
  await mkdir(path.dirname(file), { recursive: true });
  // Another judge, prompt, rubric, paper or list of files has a journal of its own.
  const asked = JSON.stringify([judgeOf(model), example], (key, value: unknown) =>
    key === "file" ? null : value,
  );
  const journal = openJournal(`${file}.${sha256(Buffer.from(asked)).slice(0, 12)}.jsonl`);
  const left = leavesOf(example.rubric).filter(
    ({ path }) => (journal.findings.get(path)?.grade ?? null) === null,
  );
  notice(`${name}: ${counted(left.length, "leaf", "leaves")} to judge.`);

  const tell = pacedNotice();
  let judged = 0;
  const { tree, problems } = await judgeTree(desk, {
    ...example,
    model,
    earlier: new Map(journal.findings),
    store: (finding) => {
      tell(`${name}: judged ${++judged} of ${left.length}.`);
      return Promise.resolve(journal.add(finding));
    },
  });
  for (const [problem, count] of problems) {
    const first = [...journal.findings.values()].find((finding) => finding.problem === problem);
    notice(`${name}: no grade for ${counted(count, "leaf", "leaves")} (${problem}). ${first?.reason ?? ""}`);
  }
  await writeFile(
    `${file}.json`,
    JSON.stringify({ judge: judgeOf(model), ...gradedTreeJson(tree, journal.findings) }, null, 2),
  );
  return tree;
}
