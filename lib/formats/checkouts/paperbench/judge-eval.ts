import { readdir } from "node:fs/promises";
import path from "node:path";
import { isJunk } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { existsIn, foldersIn } from "../files";
import { dataFolderOf, readPaper } from "./papers";

const EXPECTED = "grading/expected_result.json";

/** One of JudgeEval's examples: the folder of them all, and its paper. */
export interface ExamplePlace {
  dir: string;
  paper: string;
}

interface TreeFile {
  name: string;
  file: string;
  example?: ExamplePlace;
}

/** NAME.json, PAPER/NAME.json or PAPER/NAME/grading/expected_result.json, in a folder or a checkout's data/judge_eval. */
export async function findGradedTrees(given: string): Promise<TreeFile[]> {
  const data = await dataFolderOf(given);
  const dir = data ? path.join(given, data, "judge_eval") : given;
  const filesIn = async (folder: string) =>
    (await readdir(path.join(dir, folder)).catch(() => []))
      .filter((file) => file.endsWith(".json") && !isJunk(file))
      .sort()
      .map((file) => ({
        name: path.posix.join(folder, path.parse(file).name),
        file: path.join(dir, folder, file),
      }));

  const trees: TreeFile[] = await filesIn(".");
  for (const paper of await foldersIn(dir)) {
    trees.push(...(await filesIn(paper)));
    for (const name of (await foldersIn(dir, paper)).map((inner) => `${paper}/${inner}`)) {
      if (await existsIn(dir, `${name}/${EXPECTED}`))
        trees.push({ name, file: path.join(dir, name, EXPECTED), example: { dir, paper } });
    }
  }
  if (trees.length > 0) return trees;
  throw new Refusal("invalid", `${dir} has no graded trees: no NAME.json, and no PAPER/NAME/${EXPECTED}.`);
}

/** By default, the papers are in `papers` beside the examples' folder. */
export function readExamplePaper({ dir, paper }: ExamplePlace, papers = path.join(dir, "../papers")) {
  const library = path.resolve(papers);
  return readPaper(path.dirname(library), `${path.basename(library)}/${paper}`);
}
