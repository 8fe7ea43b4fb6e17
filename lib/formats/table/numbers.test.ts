import fc from "fast-check";
import { expect, test } from "vitest";
import { shortDecimal } from "./numbers";

test("a short decimal is the very number that JavaScript reads", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^\d{1,5}(\.\d{0,9})?$/), (cell) => {
      expect(shortDecimal(cell)).toBe(Number(cell));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([".", "1.2.3", "-1", "1e3", "1,5", "0.12345678901234567", "NaN"])(
  "%s is left to the full reader",
  (cell) => {
    expect(shortDecimal(cell)).toBeNaN();
  },
);
