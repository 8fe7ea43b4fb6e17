import { Refusal } from "@/lib/contracts/errors";
import type { Grant } from "@/lib/contracts/grant";
import type { Limits } from "@/lib/contracts/limits";
import { providerOf, type PricedModel } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { type Asked, asksForGateway, isFree, priceOf, wishesOf } from "@/lib/formats/grant";
import { likelyKey } from "@/lib/formats/likely-key";
import type { Context } from "../context";
import { listPrices } from "../prices/list";
import { openSecrets } from "./stored";

const UNPRICED =
  "Name one that `assay price list` shows, as provider/model, or ask a maintainer to price it.";

/** What an agent may use of its lab's, at today's prices. Null if it needs neither a gateway nor a secret. */
export async function grantFor(
  ctx: Context,
  labId: string,
  manifest: Asked,
  limits: Pick<Limits, "budgetUsd" | "network">,
): Promise<{ grant: Grant | null; notices: string[] }> {
  const { named, keys, modelKeys, variables, used } = wishesOf(manifest);
  const gateway = limits.budgetUsd > 0 || asksForGateway(manifest);
  const models = gateway ? await priced(ctx, named, limits.budgetUsd) : [];
  if (used.length > 0) await requireStored(ctx, labId, used);

  const keyless = models.filter((model) => !isFree(model) && !keys.has(providerOf(model.id)));
  const notices = [
    ...[...new Set(keyless.map(({ id }) => providerOf(id)))].map(
      (provider) =>
        `No key is declared for ${provider}, so its calls are sent without one. If it needs a key, add "${usualKeyName(provider)}" to secrets in agent.toml.`,
    ),
    ...modelKeys
      .filter((name) => !used.includes(name))
      .map((name) => `${name} is a model's key, but no model that the agent names uses it. It is not sent.`),
  ];
  if (variables.length > 0 && limits.network !== "none") {
    notices.push(
      `The agent can read ${variables.join(", ")} and reach the network. What it spends that way is not capped, so the board shows its cost as unknown.`,
    );
  }
  const needed = models.length > 0 || variables.length > 0;
  return { grant: needed ? { models, keys: Object.fromEntries(keys), variables } : null, notices };
}

async function priced(ctx: Context, ids: string[], budgetUsd: number): Promise<PricedModel[]> {
  const known = ids.length > 0 ? await listPrices(ctx) : [];
  return ids.map((id) => {
    const model = priceOf(id, known, UNPRICED);
    if (budgetUsd === 0 && !isFree(model)) {
      throw new Refusal(
        "invalid",
        `This track has no budget, so ${id} could never be called. Choose a track that has one.`,
      );
    }
    return model;
  });
}

async function requireStored(ctx: Context, labId: string, names: string[]): Promise<void> {
  const stored = await openSecrets(ctx, labId);
  const missing = names.filter((name) => !stored.get(name));
  const [first] = missing;
  if (first === undefined) return;
  const others = [...stored.keys()].filter((name) => !names.includes(name));
  const near = likelyKey(first, others);
  const why = stored.has(first)
    ? `The lab's ${first} was stored under a master key that the portal no longer has.`
    : `The agent needs ${missing.join(", ")}, which the lab has not stored.${near ? ` It has ${near}.` : ""}`;
  throw new Refusal("invalid", `${why} Run \`assay secret set ${first}\`, or store it on the lab's page.`);
}
