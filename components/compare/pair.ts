import type { Compared } from "@/lib/contracts/api/comparisons";

export type ComparedSide = Compared["sides"][number];
export type Pair = Compared["pairs"][number] & { first: ComparedSide; second: ComparedSide };

export function pairsWithSides({ pairs, sides }: Compared): Pair[] {
  const sideOf = (id: string) => sides.find((side) => side.id === id)!;
  return pairs.map((pair) => ({ ...pair, first: sideOf(pair.a), second: sideOf(pair.b) }));
}
