import { expect, test } from "vitest";
import { stepQueryOf } from "./address";
import { neighboursOf } from "./paging";

const asked = (query) => stepQueryOf({ run: "r", query: { account: "gateway", ...query } }, 120);

test("a link to a step opens the page that holds it", () => {
  expect([1, 50, 51, 120, 999].map((step) => asked({ step }).after)).toEqual([0, 0, 50, 100, 100]);
});

test("a page leads to its neighbours, from either direction", () => {
  expect(neighboursOf(asked({}), { next: 50 }, 120)).toEqual({ earlier: null, later: { after: 50 } });
  expect(neighboursOf(asked({ after: 100 }), { next: null }, 120)).toEqual({
    earlier: { before: 101 },
    later: null,
  });
  expect(neighboursOf(asked({ at: "end" }), { next: 71 }, 120)).toEqual({
    earlier: { before: 71 },
    later: null,
  });
  expect(neighboursOf(asked({ before: 21 }), { next: null }, 120)).toEqual({
    earlier: null,
    later: { after: 20 },
  });
});
