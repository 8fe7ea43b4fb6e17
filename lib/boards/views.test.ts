import { expect, test } from "vitest";
import { ALL, PANEL, paper, viewed } from "./testing/viewed";
import { findView, viewsOf } from "./views";

const slugs = ({ board, about }) => viewsOf({ about }, board).map(({ slug }) => slug);

test("only the views that some row fills get a tab, and the others keep their addresses", () => {
  const totals = viewed({ a: [] }, { fields: { a: paper({ mean: 0.5 }) } });
  expect(slugs(totals)).toEqual(["reviews"]);
  expect(findView(totals, "cost")).toBe("cost");
  expect(findView(totals, "constructor")).toBeUndefined();
  expect(slugs(viewed({ a: ALL.map(() => [0.1, 0.2]) })).join(" ")).toBe(
    "tasks categories runs completion best-at-k reviews",
  );
});

test("a panel named like a standard view hides neither", () => {
  const panel = { ...PANEL, slug: "cost" };
  const benchmark = viewed({}, { about: { panels: [panel] } });
  expect(slugs(benchmark)).toEqual(["panel-cost"]);
  expect(findView(benchmark, "panel-cost")).toBe(panel);
});
