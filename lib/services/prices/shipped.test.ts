import { expect, test } from "vitest";
import { listedPriceSchema } from "@/lib/contracts/prices";
import shipped from "@/lib/formats/prices/shipped.json";

test("the shipped list has a source, a date and no free model", () => {
  const { source, date, models } = shipped;
  expect(source).toMatch(/\w/);
  expect(Object.keys(models).length).toBeGreaterThan(50);
  for (const [id, price] of Object.entries(models)) {
    expect(listedPriceSchema.parse({ id, price, origin: "list", source, date }).price).toEqual(price);
    expect(Math.min(price.input, price.output), id).toBeGreaterThan(0);
  }
});
