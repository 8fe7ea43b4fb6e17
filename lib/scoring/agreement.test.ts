import { expect, test } from "vitest";
import { agreementOf } from "./agreement";

const pairs = (count, expected, predicted) => Array(count).fill({ type: null, expected, predicted });

test("the figures are means over both classes, and a leaf with no grade is in none of them", () => {
  const judged = [...pairs(6, 1, 1), ...pairs(2, 1, 0), ...pairs(1, 0, 1), ...pairs(3, 0, 0)];
  expect(agreementOf([...judged, ...pairs(5, 0, null), ...pairs(4, null, 1)])).toEqual({
    ...{ leaves: 21, compared: 12, unanswered: 5, unlabelled: 4 },
    ...{ truePasses: 6, falseFails: 2, falsePasses: 1, trueFails: 3, accuracy: 9 / 12 },
    precision: (6 / 7 + 3 / 5) / 2,
    recall: (6 / 8 + 3 / 4) / 2,
    f1: (12 / 15 + 6 / 9) / 2,
  });
});

test("a class that is never given counts as 0, unless it is never true either", () => {
  expect(agreementOf([...pairs(3, 1, 1), ...pairs(1, 0, 1)])).toMatchObject({
    precision: 3 / 8,
    recall: 1 / 2,
    f1: 3 / 7,
  });
  expect(agreementOf(pairs(3, 1, 1))).toMatchObject({ precision: 1, recall: 1, f1: 1 });
  expect(agreementOf(pairs(3, 1, null))).toMatchObject({
    precision: null,
    recall: null,
    f1: null,
    accuracy: null,
  });
});
