import { and, eq, inArray, sum } from "drizzle-orm";
import { entries, imports, only, outsideRuns, tasks } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import type { Context } from "../context";
import { inBatches } from "./batches";
import type { FittedRun } from "./fit";
import type { ImportTarget } from "./target";

const ENTRIES_A_QUERY = 10;

/** It holds the lab's id, so no import can reach another lab's entry or one from the catalog. */
export function outsideKeyOf(
  { lab, track }: ImportTarget,
  entry: { name: string; model: string | null },
): string {
  const identity = JSON.stringify([entry.name, entry.model, track?.slug ?? null]).normalize();
  return `import:${lab.id}:${sha256(identity)}`;
}

export type StoredEntry = typeof entries.$inferSelect & { runs: FittedRun[] };

/** Those of the lab's imported entries that have one of these keys, the names of them all, and how many runs they hold. */
export async function loadStored(
  { db }: Context,
  { lab, existing }: ImportTarget,
  keys: ReadonlySet<string>,
) {
  const byKey = new Map<string, StoredEntry>();
  if (!existing) return { byKey, names: [], runCount: 0 };

  const ofLab = and(
    eq(entries.benchmarkId, existing.id),
    eq(entries.labId, lab.id),
    eq(entries.provenance, "self-reported"),
  );
  const all = await db.select().from(entries).where(ofLab);
  const wanted = all.filter((entry) => keys.has(entry.outsideKey!));
  for await (const batch of inBatches(wanted, ENTRIES_A_QUERY)) {
    const byId = new Map(batch.map((entry): [string, StoredEntry] => [entry.id, { ...entry, runs: [] }]));
    const { entryId, key, status, results, costUsd, hours } = outsideRuns;
    const found = await db
      .select({ entryId, run: { key, status, results, costUsd, hours }, task: tasks.slug })
      .from(outsideRuns)
      .innerJoin(tasks, eq(tasks.id, outsideRuns.taskId))
      .where(inArray(entryId, [...byId.keys()]))
      .orderBy(outsideRuns.id);
    for (const { entryId, task, run } of found) byId.get(entryId)!.runs.push({ task, ...run });
    for (const entry of byId.values()) byKey.set(entry.outsideKey!, entry);
  }
  const { runs } = only(
    await db
      .select({ runs: sum(imports.runs) })
      .from(imports)
      .where(and(eq(imports.benchmarkId, existing.id), eq(imports.labId, lab.id))),
  );
  return { byKey, names: all.map(({ name }) => name), runCount: Number(runs) };
}
