import { stat } from "node:fs/promises";
import path from "node:path";
import { Refusal } from "@/lib/contracts/errors";
import { type ExamplePlace, findGradedTrees } from "@/lib/formats/checkouts";
import { fieldsOf, nameOf, parseJson } from "@/lib/formats/json";
import { checkSize, MAX_TEXT_BYTES } from "@/lib/formats/results/limits";
import { readGradedTree } from "@/lib/formats/rubric";
import { decodeText } from "@/lib/formats/text";
import { formatCount, quote } from "@/lib/formats/wording";
import type { GradePair } from "@/lib/scoring/agreement";
import { countedPart, leavesOf, type RubricNode } from "@/lib/scoring/rubric";
import { fileAt } from "../results/input-files";

export interface NamedTree {
  name: string;
  root: RubricNode;
  /** Where it comes with the submission that it grades. */
  example?: ExamplePlace;
}

async function jsonAt(target: string): Promise<unknown> {
  const file = await fileAt(target);
  checkSize(target, file.size, MAX_TEXT_BYTES);
  return parseJson(decodeText(await file.read(), target).text, target);
}

/** One graded tree, a results.json that lists several, or a folder of either's trees. */
export async function treesAt(target: string): Promise<NamedTree[]> {
  if ((await stat(target).catch(() => null))?.isDirectory()) return treesIn(target);
  const value = await jsonAt(target);
  const { results } = fieldsOf(value);
  if (!Array.isArray(results))
    return [{ name: path.parse(target).name, root: readGradedTree(value, target) }];
  return results.map((result, at) => {
    const name = nameOf(fieldsOf(result).example_id) ?? String(at + 1);
    return { name, root: readGradedTree(result, `${target}, result ${quote(name)}`) };
  });
}

async function treesIn(dir: string): Promise<NamedTree[]> {
  const trees: NamedTree[] = [];
  for (const { file, ...found } of await findGradedTrees(dir))
    trees.push({ ...found, root: readGradedTree(await jsonAt(file), file) });
  return trees;
}

const countedLeaves = (root: RubricNode, codeDev: boolean) => {
  const part = countedPart(root, codeDev);
  return part ? leavesOf(part) : [];
};

/** Leaves are paired by their order, since ids repeat and pruning moves paths. No tree is no answer for any. */
export function pairLeaves(
  { name, root }: NamedTree,
  predicted: RubricNode | undefined,
  codeDev: boolean,
): GradePair[] {
  const truths = countedLeaves(root, codeDev);
  const guesses = predicted && countedLeaves(predicted, codeDev);
  const refuse = (how: string) =>
    new Refusal("invalid", `The predictions for ${quote(name)} are of another rubric: ${how}.`);
  if (guesses && guesses.length !== truths.length) {
    const advice = codeDev ? "" : ". If only the code was judged, add --code-dev";
    throw refuse(
      `they have ${formatCount(guesses.length)} leaves, and it has ${formatCount(truths.length)}${advice}`,
    );
  }
  return truths.map(({ path, id, requirement, type, grade }, at) => {
    const guess = guesses?.[at];
    const differs = (ours: string | null, theirs: string | null) => !!ours && !!theirs && ours !== theirs;
    if (guess && (differs(id, guess.id) || differs(requirement, guess.requirement)))
      throw refuse(`leaf ${path} has another id or requirement`);
    return { type, expected: grade, predicted: guess?.grade ?? null };
  });
}
