import type { Page, Paging } from "@/lib/contracts/api/shared";
import { providerOf } from "@/lib/contracts/models";
import type { ListedPrice } from "@/lib/contracts/prices";
import { prices } from "@/lib/db";
import { SHIPPED_PRICES } from "@/lib/formats/prices";
import type { Context } from "../context";
import { pageOf } from "../paging";

/** What a maintainer is told of a model that has no price. */
export const PRICE_IT = "Name one that `assay price list` shows, or price it with `assay price set`.";

export const describePrice = ({ model, price, note, setAt }: typeof prices.$inferSelect): ListedPrice => ({
  id: model,
  price,
  origin: "maintainer",
  source: note,
  date: setAt.toISOString().slice(0, 10),
});

/** Every model that can be metered, in the order of their ids. */
export async function listPrices({ db }: Context): Promise<ListedPrice[]> {
  const own = (await db.select().from(prices)).map(describePrice);
  const byId = new Map([...SHIPPED_PRICES, ...own].map((listed) => [listed.id, listed]));
  return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

export async function pagePrices(
  ctx: Context,
  { provider, ...paging }: Paging & { provider?: string },
): Promise<Page<ListedPrice>> {
  const all = (await listPrices(ctx)).filter(({ id }) => !provider || providerOf(id) === provider);
  return pageOf(all, paging);
}
