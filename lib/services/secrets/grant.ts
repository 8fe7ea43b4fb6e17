import type { AgentManifest } from "@/lib/contracts/agent";
import { Refusal } from "@/lib/contracts/errors";
import type { Grant } from "@/lib/contracts/grant";
import type { Limits } from "@/lib/contracts/limits";
import { modelNameOf, providerOf, type PricedModel } from "@/lib/contracts/models";
import { GATEWAY_KEY_NAMES, usualKeyName } from "@/lib/contracts/secrets";
import { likelyKey } from "@/lib/formats/likely-key";
import { quote } from "@/lib/formats/wording";
import type { Context } from "../context";
import { listPrices } from "../prices";
import { openSecrets } from "./stored";

type Asked = Pick<AgentManifest, "model" | "models" | "secrets" | "keys">;

const modelsOf = ({ model, models }: Asked) => [...new Set([model ?? [], models ?? []].flat())];

const providersOf = (manifest: Asked) =>
  [...new Set(modelsOf(manifest).map(providerOf))].filter((provider) => provider !== "");

function modelKeysOf(manifest: Asked): string[] {
  const usual = [...GATEWAY_KEY_NAMES, ...providersOf(manifest).map(usualKeyName)];
  const declared = usual.filter((name) => manifest.secrets.includes(name));
  return [...new Set([...Object.values(manifest.keys ?? {}), ...declared])];
}

/** Otherwise its `model` is only a label, on a track with no budget. */
export const asksForGateway = (manifest: Asked) =>
  modelKeysOf(manifest).length > 0 || manifest.models !== undefined;

/** What an agent may use of its lab's, at today's prices. Null if it needs neither a gateway nor a secret. */
export async function grantFor(
  ctx: Context,
  labId: string,
  manifest: Asked,
  limits: Pick<Limits, "budgetUsd" | "network">,
): Promise<{ grant: Grant | null; notices: string[] }> {
  const named = modelsOf(manifest);
  const declared = new Set(manifest.secrets);
  const chosen = new Map(Object.entries(manifest.keys ?? {}));

  const keys = new Map<string, string>();
  for (const provider of providersOf(manifest)) {
    const name = chosen.get(provider) ?? usualKeyName(provider);
    if (chosen.has(provider) || declared.has(name)) keys.set(provider, name);
  }
  const modelKeys = modelKeysOf(manifest);
  const variables = [...declared].filter((name) => !modelKeys.includes(name));
  if (modelKeys.length > 0 && named.length === 0) {
    throw new Refusal(
      "invalid",
      `agent.toml asks for ${modelKeys[0]}, but names no model. A model's key is only used by the gateway, for the models named: add model = "provider/model".`,
    );
  }

  const gateway = limits.budgetUsd > 0 || asksForGateway(manifest);
  const models = gateway ? await priced(ctx, named, limits.budgetUsd) : [];
  const used = [...new Set([...keys.values(), ...variables])];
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

const isFree = ({ price }: PricedModel) =>
  [price, price.longContext].every(
    (rates) =>
      !(rates?.input || rates?.output || rates?.cacheRead || rates?.cacheWrite || rates?.cacheWriteHour),
  );

async function priced(ctx: Context, ids: string[], budgetUsd: number): Promise<PricedModel[]> {
  const known = ids.length > 0 ? await listPrices(ctx) : [];
  return ids.map((id) => {
    const model = known.find((each) => each.id === id);
    if (!model) {
      const ids = known.map((each) => each.id);
      const near = ids.find((each) => modelNameOf(each) === modelNameOf(id)) ?? likelyKey(id, ids);
      throw new Refusal(
        "invalid",
        `The model ${quote(id)} has no known price, so its cost could not be metered or capped.${near ? ` Did you mean ${near}?` : ""} Name one that \`assay price list\` shows, as provider/model, or ask a maintainer to price it.`,
      );
    }
    if (budgetUsd === 0 && !isFree(model)) {
      throw new Refusal(
        "invalid",
        `This track has no budget, so ${id} could never be called. Choose a track that has one.`,
      );
    }
    return { id, price: model.price };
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
