import { type RubricNode, scoreNodes } from "@/lib/scoring/rubric";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { findingsOf } from "../findings/read";
import { downloadName } from "../runs/access";
import { openRubric } from "./access";
import { gradedTreeOf } from "./graded";

/** In the shape that rubrics are written in. For a rubric that is not public, it has no words. */
export async function downloadGradedTree(ctx: Context, actor: Actor, id: string) {
  const opened = await openRubric(ctx, actor, id);
  const { readable, grader, run, runId, hash } = opened;
  const { tree, overrides, prompt } = await gradedTreeOf(ctx, opened);
  const found = new Map((await findingsOf(ctx, runId, "leaf")).map((finding) => [finding.key, finding]));
  const scores = scoreNodes(tree);

  function ofLeaf({ path, type, grade }: RubricNode) {
    const [verdict, override] = [found.get(path), overrides.get(path)];
    const judged = verdict?.grade ?? null;
    return {
      task_category: type,
      graded_by: override ? "maintainer" : grade === null ? null : verdict?.judge ? "model" : "rule",
      explanation: readable && grade !== null ? (override ?? verdict)?.reason : undefined,
      judge_score: override && judged,
      judge_explanation: override && readable && judged !== null ? verdict?.reason : undefined,
    };
  }
  function write(node: RubricNode): object {
    const { path, weight, children } = node;
    const { score } = scores.get(path)!;
    return {
      ...(readable && { id: node.id, requirements: node.requirement }),
      ...{ path, weight, score, valid_score: score !== null },
      ...(children.length === 0 && ofLeaf(node)),
      sub_tasks: children.map(write),
    };
  }

  const assay = { run: id, status: run.status, taskVersion: hash, judge: { model: grader.model, prompt } };
  return {
    name: downloadName(opened, "-rubric.json"),
    text: `${JSON.stringify({ assay, ...write(tree) })}\n`,
  };
}
