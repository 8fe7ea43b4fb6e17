import { Refusal } from "@/lib/contracts/errors";
import { modelsOf } from "@/lib/contracts/graders";
import { providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import type { TaskSpec } from "@/lib/contracts/task";
import { isFree, priceOf } from "@/lib/formats/grant";
import type { Context } from "../context";
import { listPrices, PRICE_IT } from "../prices/list";
import { openSecrets } from "../secrets/stored";

/** Refuses tasks whose judges could not be asked. A lab that submits is told what it can act on: whom to ask. */
export async function requireJudges(
  ctx: Context,
  labId: string | null,
  specs: Pick<TaskSpec, "grader">[],
  occasion: "push" | "submit",
): Promise<void> {
  const ids = [...new Set(specs.flatMap(({ grader }) => modelsOf(grader)))];
  if (ids.length === 0) return;
  const unready = (why: string) =>
    new Refusal(
      "conflict",
      `This benchmark cannot be judged now, as ${why}. Ask a maintainer. Nothing was submitted.`,
    );
  const known = await listPrices(ctx);
  const stored = labId === null ? null : await openSecrets(ctx, labId);

  for (const id of ids) {
    if (occasion === "submit" && !known.some((model) => model.id === id))
      throw unready(`its judge ${id} has no price`);
    const model = priceOf(id, known, PRICE_IT);
    const name = usualKeyName(providerOf(id));
    if (isFree(model) || stored?.get(name)) continue;
    if (occasion === "submit") throw unready(`there is no key for its judge ${id}`);
    throw new Refusal(
      "invalid",
      `The judge ${id} is paid for by the lab that pushes the benchmark, which has no ${name} that the portal can open. Run \`assay secret set ${name}\`.`,
    );
  }
}
