import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { firstSnapshot } from "@/lib/formats/testing/first-snapshot";
import { headlineText } from "../board/board-headline";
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
  // The verdict is worked out as the page is drawn, so a later release must come to the same.
  expect(headlineText(board)).toBe(
    "Zoë leads with a Best@3 of 0.680, which is 0.220 short of the human result; a rough paired test on 9 tasks puts it ahead of second.",
  );
  expect(page).not.toContain("/entries/");
});
