import type { Context } from "../context";
import { admit } from "../rules/admit";
import type { ImportPlan } from "./plan";

/** One that adds no run takes nothing, so repeating an import is never refused. */
export async function admitImport(ctx: Context, { target, entries, addedRuns }: ImportPlan): Promise<void> {
  const { lab, existing: benchmark } = target;
  if (!benchmark || addedRuns === 0) return;
  const track = benchmark.tracks.find(({ slug }) => slug === target.track?.slug) ?? null;
  await admit(ctx, { benchmark, lab, track, newEntries: entries.filter(({ stored }) => !stored).length });
}
