import { modelNameOf, providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import type { Context } from "../context";
import { listPrices } from "../prices/list";

/** The models that can be metered, by provider, as the form offers them. */
export async function listModelChoices(ctx: Context) {
  const priced = await listPrices(ctx);
  return [...new Set(priced.map(({ id }) => providerOf(id)))].map((slug) => ({
    slug,
    keyName: usualKeyName(slug),
    models: priced
      .filter(({ id }) => providerOf(id) === slug)
      .map(({ id, price }) => ({ slug: id, name: `${modelNameOf(id)} ($${price.input}, $${price.output})` })),
  }));
}
