import type { GradeNotes } from "@/lib/contracts/findings";
import { fullImageName } from "@/lib/contracts/sources";

/** One name for all the ways to write it. */
function canonical(image: string): string {
  const full = fullImageName(image.replace(/^docker\.io\/(?=[^/]+$)/, ""));
  return /[:@][^/]*$/.test(full) ? full : `${full}:latest`;
}

/** Gives the operator's stand-in for an image, and remembers each that it gave. */
export class Substitutes {
  private readonly offered: Map<string, string>;
  private readonly given = new Map<string, string>();

  constructor(offered: readonly (readonly [wanted: string, used: string])[]) {
    this.offered = new Map(offered.map(([wanted, used]) => [canonical(wanted), used]));
  }

  for(wanted: string): string | undefined {
    const used = this.offered.get(canonical(wanted));
    if (used) this.given.set(wanted, used);
    return used;
  }

  get used(): NonNullable<GradeNotes["substitutes"]> {
    return [...this.given].map(([wanted, used]) => ({ wanted, used }));
  }
}
