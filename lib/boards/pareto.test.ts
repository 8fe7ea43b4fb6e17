import fc from "fast-check";
import { expect, test } from "vitest";
import { paretoFront } from "./pareto";

test("the front holds exactly the points that none dominates, cheapest first", () => {
  const point = fc.record({ cost: fc.nat(5), score: fc.integer({ min: -3, max: 3 }) });
  fc.assert(
    fc.property(fc.array(point), (points) => {
      const dominated = (p) =>
        points.some((q) => q.cost <= p.cost && q.score >= p.score && (q.cost < p.cost || q.score > p.score));
      expect(paretoFront(points)).toEqual(
        points.filter((p) => !dominated(p)).sort((a, b) => a.cost - b.cost),
      );
    }),
    { seed: 1 },
  );
});

test("paying more for a difference in the last bit is no gain", () => {
  const cheap = { cost: 1, score: 0.3 };
  expect(paretoFront([cheap, { cost: 2, score: 0.1 + 0.2 }])).toEqual([cheap]);
});
