import fc from "fast-check";
import { expect, test } from "vitest";
import { axisOver, formatTick, shareOf } from "./axis";

test("every value is on the axis, and no two ticks read the same", () => {
  const value = fc.integer({ min: -2000, max: 2000 });
  fc.assert(
    fc.property(fc.array(fc.option(value)), fc.integer({ min: -4, max: 3 }), (digits, power) => {
      const values = digits.map((digit) => digit && digit * 10 ** power);
      const axis = axisOver(values);
      for (const value of values.filter((value) => value !== null)) {
        expect(Math.abs(shareOf(axis, value) - 0.5)).toBeLessThanOrEqual(0.5 + 1e-9);
      }
      expect(axis.ticks.length).toBeGreaterThan(1);
      expect(new Set(axis.ticks.map((tick) => formatTick(axis, tick))).size).toBe(axis.ticks.length);
    }),
    { seed: 1 },
  );
});

test("ticks share their decimals", () => {
  const axis = axisOver([0.45, 1.15]);
  expect(axis.ticks.map((tick) => formatTick(axis, tick))).toEqual(["0.4", "0.6", "0.8", "1.0", "1.2"]);
});

test("a percent axis has whole percents until its ticks need more", () => {
  const ticksOver = (values) => {
    const axis = axisOver(values);
    return axis.ticks.map((tick) => formatTick(axis, tick, "percent"));
  };
  expect(ticksOver([0.02, 0.38])).toEqual(["0%", "10%", "20%", "30%", "40%"]);
  expect(ticksOver([0.2, 0.22])).toEqual(["20.0%", "20.5%", "21.0%", "21.5%", "22.0%"]);
});
