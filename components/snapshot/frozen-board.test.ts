import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { firstSnapshot } from "@/lib/formats/testing/first-snapshot";
import { FrozenBoard } from "./frozen-board";

test("a board of format 1 still shows, whatever boards have gained since", () => {
  const { board } = firstSnapshot();
  const page = renderToStaticMarkup(createElement(FrozenBoard, { board }));
  for (const { entry } of board.entries) expect(page).toContain(`>${entry}<`);
  expect(page).toContain(`>${board.entries[0].score.toFixed(3)}<`);
  expect(page).not.toMatch(/undefined|NaN/);
});

test("it says who led, and links to no entry's page", () => {
  const { board } = firstSnapshot();
  const page = renderToStaticMarkup(createElement(FrozenBoard, { board }));
  const leader = board.entries.find(({ people }) => !people);
  expect(page).toContain(`>${leader.entry}</span> leads `);
  expect(page).not.toContain("/entries/");
});
