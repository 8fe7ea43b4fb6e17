import { and, desc, eq } from "drizzle-orm";
import type { LeafView, ShownFile } from "@/lib/contracts/api/run-rubrics";
import { REPRODUCE_LOG, REPRODUCE_SCRIPT, SUBMISSION } from "@/lib/contracts/graders/rubric";
import { leafOverrides, users } from "@/lib/db";
import type { RubricNode } from "@/lib/scoring/rubric";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { findingsOf } from "../findings/read";
import { findLeaf, openRubric } from "./access";

/** Results are judged on what the reproduction wrote, and not on files of the same name that the agent left. */
function locate({ type }: RubricNode, name: string): ShownFile {
  if (name === REPRODUCE_LOG) return { name, of: "reproduction", path: name };
  return type === "Result Analysis" && name !== REPRODUCE_SCRIPT
    ? { name, of: "reproduction", path: `files/${name}` }
    : { name, of: "workspace", path: `${SUBMISSION}/${name}` };
}

export async function getRubricLeaf(
  ctx: Context,
  actor: Actor,
  { id, path }: { id: string; path: string },
): Promise<LeafView> {
  const opened = await openRubric(ctx, actor, id);
  const { runId, readable, canManage } = opened;
  const leaf = await findLeaf(ctx, opened, path);
  const [found] = await findingsOf(ctx, runId, "leaf", path);
  const { grade, reason, createdAt } = leafOverrides;
  const overrides = await ctx.db
    .select({ grade, reason, createdAt, by: users.name })
    .from(leafOverrides)
    .innerJoin(users, eq(users.id, leafOverrides.userId))
    .where(and(eq(leafOverrides.runId, runId), eq(leafOverrides.path, path)))
    .orderBy(desc(leafOverrides.id));

  // What was quoted for a leaf tells what it requires, as well as what the lab wrote.
  const quotes = readable && canManage;
  return {
    verdict: found
      ? {
          ...{ grade: found.grade, problem: found.problem, judge: found.judge },
          reason: (found.grade === null ? quotes : readable) ? found.reason : null,
          evidence: quotes ? found.evidence.map((one) => ({ ...one, file: locate(leaf, one.file) })) : null,
          files: quotes ? found.files.map((name) => locate(leaf, name)) : null,
        }
      : null,
    overrides: overrides.map(({ grade, reason, createdAt, by }) => ({
      grade,
      reason: readable ? reason : null,
      by: canManage ? by : null,
      at: createdAt.toISOString(),
    })),
  };
}
