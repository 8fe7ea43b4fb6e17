import { expect, test } from "vitest";
import { slugSchema } from "@/lib/contracts/common";
import { NameIndex, namer } from "./names";

const indexOf = (names) => new NameIndex(names.map(namer(names)));

test.each([
  ["Leakage_Hunt", "leakage-hunt"],
  ["aarr/leakage hunt", "leakage-hunt"],
  ["inspect_evals/aarri/leakage-hunt", "leakage-hunt"],
  ["evals/acme/sorting", "acme/sorting"],
  ["sorting", "acme/sorting"],
  ["other/sorting", undefined],
  ["Part 1-11", "part 1.11"],
  ["part 11.1", undefined],
  ["C#", undefined],
  ["検索 ", "検索"],
  ["分類", undefined],
])("%s finds %s", (name, title) => {
  const index = indexOf(["leakage-hunt", "acme/sorting", "part 1.11", "C++", "検索"]);
  expect(index.find(name)?.title).toBe(title);
});

test("names that are alike get valid slugs of their own, whatever their order", () => {
  const names = ["a b", "A B", "a-b", "a_b", "é", "e", "…", "__proto__", "proto"];
  const slugs = names.map(namer(names)).map(({ slug }) => slugSchema.parse(slug));
  expect(new Set(slugs).size).toBe(names.length);
  expect(names.map(namer(names.toReversed())).map(({ slug }) => slug)).toEqual(slugs);
});
