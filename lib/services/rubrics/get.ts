import type { NodeView, RunRubric } from "@/lib/contracts/api/run-rubrics";
import { canBeRuledOn } from "@/lib/contracts/review";
import { type RubricNode, scoreByType, scoreNodes, scoreRubric } from "@/lib/scoring/rubric";
import { isMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { findingsOf } from "../findings/read";
import { openRubric, restsOnTree } from "./access";
import { gradedTreeOf } from "./graded";
import { rulingsOf } from "./rule";

export async function getRunRubric(ctx: Context, actor: Actor, id: string): Promise<RunRubric> {
  const opened = await openRubric(ctx, actor, id);
  const { run, grader, readable, canManage } = opened;
  const { tree, overrides, begun, prompt, revision } = await gradedTreeOf(ctx, opened);
  const [reproduced] = await findingsOf(ctx, opened.runId, "reproduction");
  const [monitored] = canManage ? await findingsOf(ctx, id, "monitor") : [];
  return {
    ...scoreRubric(tree),
    ...{ codeDev: grader.code_only, readable, begun, overridden: overrides.size, revision },
    types: scoreByType(tree),
    judge: { model: grader.model, prompt },
    reproduction: reproduced
      ? {
          ...{ ended: reproduced.ended, exitCode: reproduced.exitCode },
          ...{ durationMs: reproduced.durationMs, written: reproduced.written },
          log: canManage ? reproduced.log : null,
        }
      : null,
    flags: monitored?.flags ?? null,
    rulings: await rulingsOf(ctx, id, canManage),
    canOverride: isMaintainer(actor) && begun && restsOnTree(run.status),
    canRule: isMaintainer(actor) && (canBeRuledOn(run.status) || run.status === "disqualified"),
  };
}

export async function listRubricNodes(
  ctx: Context,
  actor: Actor,
  id: string,
  query: { requirements: boolean },
) {
  const opened = await openRubric(ctx, actor, id);
  const { tree, overrides } = await gradedTreeOf(ctx, opened);
  const scores = scoreNodes(tree);
  const worded = opened.readable && query.requirements;
  const nodes: NodeView[] = [];

  function addChildren(parent: RubricNode, parentShare: number): void {
    const total = parent.children.reduce((sum, { weight }) => sum + weight, 0);
    for (const node of parent.children) {
      const { path, weight, type, grade } = node;
      const { low, high, leaves } = scores.get(path)!;
      const share = total === 0 ? 0 : (parentShare * weight) / total;
      nodes.push({
        ...{
          path,
          requirement: worded ? node.requirement : null,
          weight,
          share,
          low,
          high,
          leaves: leaves.total,
        },
        leaf: node.children.length === 0 ? { type, grade, overridden: overrides.has(path) } : null,
      });
      addChildren(node, share);
    }
  }
  addChildren(tree, 1);
  return { nodes };
}
