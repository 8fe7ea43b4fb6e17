import type { RulesChange, RulesView } from "@/lib/contracts/api/rules";
import { Refusal } from "@/lib/contracts/errors";
import { requireMaintainer, type Actor } from "../actor";
import { transact, type Context } from "../context";
import { getRules } from "./get";
import { admissionOf, holdBenchmark, writeAdmission } from "./stored";

/** What is already submitted goes on, whatever the new rules. */
export async function changeRules(
  ctx: Context,
  actor: Actor,
  slug: string,
  change: RulesChange,
): Promise<RulesView> {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const benchmark = await holdBenchmark(ctx, slug);
    const rules = { ...(await admissionOf(ctx, benchmark)), ...change };
    if (rules.submissionsPerLab === null) {
      if (change.periodDays) throw new Refusal("invalid", "A period needs a number of submissions to limit.");
      rules.periodDays = null;
    }
    await writeAdmission(ctx, by, benchmark, { rules });
  });
  return getRules(ctx, by, slug);
}
