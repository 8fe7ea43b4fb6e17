import { eq } from "drizzle-orm";
import { isRefusal } from "@/lib/contracts/errors";
import { modelsOf } from "@/lib/contracts/graders";
import type { TaskSpec } from "@/lib/contracts/task";
import { labs } from "@/lib/db";
import { labsOf, type UserActor } from "../actor";
import type { Context } from "../context";
import { requireJudges } from "../judging/check";
import { chooseLab } from "../labs/choose";

interface Payer {
  /** The lab that the maintainer names. */
  named: string | undefined;
  /** The one that pays now. */
  currentId: string | null;
  newEdition: boolean;
}

/** A lab agreed to pay for the judges that it pushed, so only one of its own can commit it to others. */
async function payingLab(ctx: Context, user: UserActor, { named, currentId, newEdition }: Payer) {
  if (named === undefined && currentId !== null) {
    const [lab] = await ctx.db.select().from(labs).where(eq(labs.id, currentId));
    if (lab && (!newEdition || (await labsOf(ctx, user)).some(({ id }) => id === currentId))) return lab;
  }
  return chooseLab(ctx, user, named);
}

/** Null where no task asks models. A missing price or key can follow the push, so it is only a warning here. */
export async function planJudging(ctx: Context, user: UserActor, specs: TaskSpec[], payer: Payer) {
  const models = [...new Set(specs.flatMap(({ grader }) => modelsOf(grader)))];
  if (models.length === 0) return null;
  const { id, slug, name } = await payingLab(ctx, user, payer);
  const warnings: string[] = [];
  try {
    await requireJudges(ctx, id, specs, "push");
  } catch (error) {
    if (!isRefusal(error)) throw error;
    warnings.push(`${error.message} Until then, submissions are refused.`);
  }
  return { models, lab: { id, slug, name }, warnings };
}
