import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { JUDGE_ADDENDUM_FILE, PAPER_FOLDER, RUBRIC_FILE } from "@/lib/contracts/graders/rubric";
import type { DescribedTask } from "../../catalog/tasks";
import { MAX_RUBRIC_BYTES, readRubric } from "../../rubric";
import { quoteAll } from "../../wording";
import { chooseBenchmark, chooseTasks, withJudges } from "../choose";
import { copyFrom, existsIn, foldersIn, readFrom } from "../files";
import { type Hosted, openHosted } from "../hosted";
import type { CheckoutReader } from "../types";
import { writeTaskToml } from "../write-task";
import { dataFolderOf, PAPER, PULL, readBlacklist, readPaper, readTitle } from "./papers";

const BENCHMARKS = ["paperbench", "paperbench-code-dev"] as const;

const gradingSchema = z.strictObject({
  code_only: z.boolean(),
  reproduce_hours: z.number().positive().optional(),
  judge_budget_usd: z.number().positive(),
  parallel: z.int().positive(),
  block_blacklist: z.boolean(),
  /** Agents and scripts are root in it, as they are upstream. */
  image: z.string().optional(),
});

export const paperBenchReader: CheckoutReader = {
  what: "a checkout of PaperBench (data/papers/)",

  recognizes: async (dir) => (await dataFolderOf(dir)) !== null,

  async read({ dir, scratch, catalog }, options) {
    const hosted = await openHosted(catalog, chooseBenchmark(BENCHMARKS, options));
    const grading = await hosted.data("grading.toml", gradingSchema);
    const { code_only, parallel, reproduce_hours: hours } = grading;
    // The rubrics are published, and the judge's reasons are of most use beside them.
    const grader = withJudges(
      { kind: "rubric", budget_usd: grading.judge_budget_usd, parallel, code_only, public: true },
      options,
    );
    const instruction = await readFile(path.join(hosted.dir, "instruction.md"), "utf8");
    const papers = `${await dataFolderOf(dir)}/papers`;
    const others = options.tasks ? await otherPapers(hosted, dir, papers) : [];

    const tasks = [];
    const leftOut: string[] = [];
    for (const task of chooseTasks([...hosted.tasks, ...others], options)) {
      const [folder, to] = [`${papers}/${task.slug}`, path.join(scratch, task.slug)];
      const blacklist = await readBlacklist(dir, folder);
      leftOut.push(...(await copyPaper(dir, folder, to)));
      await writeFile(path.join(to, "instruction.md"), instruction.replaceAll("{hours}", String(hours)));
      await writeTaskToml(to, task, {
        assay: {
          isolation: "outputs",
          root: grading.image === undefined ? undefined : true,
          ...(grading.block_blacklist
            ? { grader, blocked: blacklist }
            : { grader: { ...grader, blacklist } }),
        },
        verifier: hours === undefined ? undefined : { timeout_sec: hours * 3600 },
        environment: grading.image === undefined ? undefined : { docker_image: grading.image },
      });
      tasks.push({ slug: task.slug, dir: to });
    }
    const notices =
      leftOut.length === 0
        ? []
        : [
            `Agents will not get ${quoteAll(leftOut)}: the checkout has only Git LFS pointers. Run \`${PULL}\` in it to add them.`,
          ];
    return { slug: hosted.slug, manifest: hosted.manifest, tasks, notices, publicInstructions: true };
  },
};

/** The checkout's papers that are not on the catalog's board, such as its development ones. */
async function otherPapers({ tasks }: Hosted, dir: string, papers: string): Promise<DescribedTask[]> {
  const others = [];
  for (const slug of await foldersIn(dir, papers)) {
    if (tasks.some((task) => task.slug === slug)) continue;
    const title = await readTitle(dir, `${papers}/${slug}`);
    others.push({
      slug,
      spec: { ...tasks[0]!.spec, title: slug, summary: title && `The paper “${title}”.` },
    });
  }
  return others;
}

/** Takes only files that it knows, so that nothing meant for the judge reaches an agent. Gives the pointers left out. */
async function copyPaper(dir: string, folder: string, to: string): Promise<string[]> {
  const { text, addendum, judgeAddendum } = await readPaper(dir, folder);
  const rubric = await readFrom(dir, `${folder}/${PAPER.rubric}`, MAX_RUBRIC_BYTES);
  readRubric(rubric, `${folder}/${PAPER.rubric}`);
  const files = {
    [RUBRIC_FILE]: rubric,
    [JUDGE_ADDENDUM_FILE]: judgeAddendum,
    [`${PAPER_FOLDER}/${PAPER.text}`]: text,
    [`${PAPER_FOLDER}/${PAPER.addendum}`]: addendum ?? "",
  };
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(to, name)), { recursive: true });
    if (content !== null) await writeFile(path.join(to, name), content);
  }

  const leftOut = [];
  for (const name of [PAPER.blacklist, PAPER.pdf, PAPER.assets]) {
    if (!(await existsIn(dir, `${folder}/${name}`))) continue;
    const { pointers } = await copyFrom(dir, `${folder}/${name}`, path.join(to, PAPER_FOLDER, name), {
      skipPointers: true,
    });
    leftOut.push(...pointers);
  }
  return leftOut;
}
