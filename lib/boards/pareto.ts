import { TIE } from "@/lib/scoring";

/** The points that no other beats in score for the same cost or less, nor matches for less. Cheapest first. */
export function paretoFront<Point extends { cost: number; score: number }>(
  points: readonly Point[],
): Point[] {
  const front: Point[] = [];
  for (const point of points.toSorted((a, b) => a.cost - b.cost || b.score - a.score)) {
    const last = front.at(-1);
    const twin = last && point.cost === last.cost && point.score >= last.score - TIE;
    if (!last || twin || point.score > last.score + TIE) front.push(point);
  }
  return front;
}
