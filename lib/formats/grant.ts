import type { AgentManifest } from "@/lib/contracts/agent";
import { Refusal } from "@/lib/contracts/errors";
import { modelNameOf, type PricedModel, providerOf } from "@/lib/contracts/models";
import { GATEWAY_KEY_NAMES, usualKeyName } from "@/lib/contracts/secrets";
import { likelyKey } from "./likely-key";
import { quote } from "./wording";

export type Asked = Pick<AgentManifest, "model" | "models" | "secrets" | "keys">;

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

/** The models that an agent.toml names, and its secrets: each provider's key, and those that it gets as variables. */
export function wishesOf(manifest: Asked) {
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
  return { named, keys, modelKeys, variables, used: [...new Set([...keys.values(), ...variables])] };
}

export const isFree = ({ price }: Pick<PricedModel, "price">) =>
  [price, price.longContext].every(
    (rates) =>
      !(rates?.input || rates?.output || rates?.cacheRead || rates?.cacheWrite || rates?.cacheWriteHour),
  );

/** `remedy` is what to do about a model that is not known. */
export function priceOf(id: string, known: readonly PricedModel[], remedy: string): PricedModel {
  const model = known.find((each) => each.id === id);
  if (model) return { id, price: model.price };
  const ids = known.map((each) => each.id);
  const near = ids.find((each) => modelNameOf(each) === modelNameOf(id)) ?? likelyKey(id, ids);
  throw new Refusal(
    "invalid",
    `The model ${quote(id)} has no known price, so its cost could not be metered or capped.${near ? ` Did you mean ${near}?` : ""} ${remedy}`,
  );
}
