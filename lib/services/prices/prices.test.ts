import { expect, test } from "vitest";
import { AGENT, paidRuns, PRICE } from "../secrets/testing/scene";
import { ok, refused } from "../testing/caller";
import { usePortal } from "../testing/portal";

const portal = usePortal();
const { setPrice, scene, newRunner } = paidRuns(portal);

test("field case 16: a model with no known price, under a $10 cap, is refused before launch", async () => {
  const { submit } = await scene();
  const runner = await newRunner();
  const before = await portal.stored();
  for (const [manifest, why] of [
    [{ model: "local/unheard-of" }, /"local\/unheard-of" has no known price/],
    [{ ...AGENT, models: ["openai/tests"] }, /no known price.*Did you mean openai\/test\?/],
    [{ model: "test" }, /Did you mean openai\/test\?/],
  ])
    expect(await submit(manifest)).toMatchObject(refused(400, why));
  expect(await portal.stored()).toEqual(before);

  const free = { ...PRICE, input: 0, output: 0 };
  await ok(setPrice("local/unheard-of", free));
  await ok(submit({ model: "local/unheard-of" }));
  expect((await runner.nextRequest()).grant.models).toEqual([{ id: "local/unheard-of", price: free }]);
});

test("with no budget, a model is only a label, and one that costs money cannot be called", async () => {
  const { submit } = await scene({ budget_usd: 0 });
  const runner = await newRunner();
  expect(await submit()).toMatchObject(refused(400, /no budget/));
  await ok(submit({ model: "My own model" }));
  expect((await runner.nextRequest()).grant).toBeUndefined();
});

test("a maintainer's price overrides the list's, for later submissions only", async () => {
  const { submit } = await scene();
  const first = async () => (await portal.visitor.read("/prices?provider=openai&limit=1")).items[0];
  const listed = await first();
  expect(listed).toMatchObject({ origin: "list", source: expect.stringContaining("LiteLLM") });
  await ok(submit({ ...AGENT, model: listed.id }));
  expect(await setPrice(listed.id, { ...PRICE, cache_read: 1 })).toMatchObject(refused(400, /cache_read/));
  await ok(setPrice(listed.id, PRICE));
  expect(await first()).toMatchObject({ id: listed.id, origin: "maintainer", price: PRICE });
  expect((await (await newRunner()).nextRequest()).grant.models[0].price).toEqual(listed.price);
  await ok(portal.maintainer.delete(`/prices?id=${listed.id}`));
  expect(await first()).toEqual(listed);
});
