import { isDeepStrictEqual } from "node:util";
import { whyNeverOpen, type Admission } from "@/lib/contracts/admission";
import type { Context, Transaction } from "../context";
import { storedAdmission, writeAdmission } from "./stored";

type Stored = Awaited<ReturnType<typeof storedAdmission>>;

/** Only what has changed in the file since it was last read takes effect, so a deadline moved by hand stays moved. */
function merge({ rules, filed }: Stored, file: Admission): Admission {
  const edits = Object.entries(file).filter(([key, value]) => value !== filed[key as keyof Admission]);
  const tracks = new Set([...rules.closedTracks, ...file.closedTracks]);
  const isClosed = (track: string) =>
    (file.closedTracks.includes(track) === filed.closedTracks.includes(track)
      ? rules
      : file
    ).closedTracks.includes(track);
  const merged = {
    ...rules,
    ...Object.fromEntries(edits),
    closedTracks: [...tracks].filter(isClosed).sort(),
  };
  if (merged.submissionsPerLab === null) merged.periodDays = null;
  // The file's two times agree with each other, which one of each need not.
  return whyNeverOpen(merged) ? { ...merged, opensAt: file.opensAt, closesAt: file.closesAt } : merged;
}

/** Whether a benchmark.toml's [submissions] differs from the last one read. */
export async function isNewAdmission(ctx: Context, benchmark: { id: string } | undefined, file: Admission) {
  return !isDeepStrictEqual((await storedAdmission(ctx, benchmark?.id)).filed, file);
}

export async function fileAdmission(
  ctx: Transaction,
  by: { userId: string } | null,
  benchmark: { id: string; slug: string },
  file: Admission,
): Promise<void> {
  const rules = merge(await storedAdmission(ctx, benchmark.id), file);
  await writeAdmission(ctx, by, benchmark, { rules, filed: file });
}
