import { eq } from "drizzle-orm";
import { onTestFinished } from "vitest";
import { modelsOf } from "@/lib/contracts/graders";
import { providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { benchmarks, labs, taskVersions } from "@/lib/db";
import { startProvider } from "@/runner/gateway/testing/provider";
import { PRICE } from "@/runner/gateway/testing/rig";
import { ok } from "./caller";

export const JUDGE_KEY = "sk-judge-Vb4nQ8sKd2WmX7pLt5RyC9hZ";

/**
 * A scripted provider for these judges, with their prices set and their keys in the maintainer's lab, as a push needs.
 * `variables` are for `realRunner`.
 */
export async function offerJudges(portal, models: string[], script, { price = PRICE } = {}) {
  const provider = await startProvider({ key: JUDGE_KEY, script });
  onTestFinished(provider.close);
  const [{ slug: lab }] = (await ok(portal.maintainer.get("/me"))).labs;
  const { put } = portal.maintainer;
  const providers = [...new Set(models.map(providerOf))];
  for (const id of models) await ok(put("/prices", { id, price }));
  for (const name of providers.map(usualKeyName))
    await ok(put(`/labs/${lab}/secrets/${name}`, { value: JUDGE_KEY }));
  return {
    provider,
    lab,
    variables: { ASSAY_UPSTREAMS: providers.map((name) => `${name}=${provider.url}`).join() },
  };
}

/** The same for a benchmark that is installed already, which the maintainer's lab then pays for. */
export async function judgedBy(portal, slug: string, script, options = {}) {
  const { db } = portal.ctx;
  const models = (await db.select().from(taskVersions)).flatMap(({ spec }) => modelsOf(spec.grader));
  const offered = await offerJudges(portal, [...new Set(models)], script, options);
  const [{ id }] = await db.select().from(labs).where(eq(labs.slug, offered.lab));
  await db.update(benchmarks).set({ judgeLabId: id }).where(eq(benchmarks.slug, slug));
  return offered;
}
