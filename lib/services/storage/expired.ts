import { inArray } from "drizzle-orm";
import { counted } from "@/lib/contracts/amounts";
import type { Expired, FileSet } from "@/lib/contracts/api/run-files";
import type { ExpiringKind } from "@/lib/contracts/retention";
import { expiredFiles } from "@/lib/db";
import type { Context } from "../context";

/** What retention rules took from a run. Its reproduction is that of the trial which `gradedAs` names. */
export async function expiredOf(
  { db }: Context,
  runId: string,
  gradedAs = runId,
): Promise<Partial<Record<FileSet, Expired>> | undefined> {
  const rows = await db
    .select()
    .from(expiredFiles)
    .where(inArray(expiredFiles.runId, [runId, gradedAs]));
  if (rows.length === 0) return undefined;
  function find(kind: ExpiringKind, of = runId): Expired | undefined {
    const row = rows.find((row) => row.kind === kind && row.runId === of);
    return row && { at: row.expiredAt.toISOString(), days: row.days, archiveBytes: row.archiveBytes };
  }
  return {
    workspace: find("workspace") ?? find("checkpoint"),
    logs: find("logs"),
    reproduction: find("reproduction", gradedAs),
  };
}

/** Why a run no longer has these files, or undefined if it never had them. */
export async function whyExpired(ctx: Context, set: FileSet, runId: string, gradedAs = runId) {
  const expired = (await expiredOf(ctx, runId, gradedAs))?.[set];
  return (
    expired &&
    `The run's ${set} expired on ${expired.at.slice(0, 10)}, under a rule that keeps such files for ${counted(expired.days, "day")}.`
  );
}
