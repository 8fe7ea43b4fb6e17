import { eq } from "drizzle-orm";
import type { FileSet, SavedFiles } from "@/lib/contracts/api/run-files";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { isFinal, type RunStatus } from "@/lib/contracts/status";
import { workspaces } from "@/lib/db";
import { artifactOf } from "../attempts/artifacts";
import type { Context } from "../context";
import { expiredOf, whyExpired } from "../storage/expired";
import type { Shelved } from "./shelf";

export interface SavedRun {
  run: { id: string; status: RunStatus; gradedAs?: string };
}

/** A reproduction is a part of grading, so a regraded run has that of the trial which `gradedAs` names. */
export async function findArchives(ctx: Context, runId: string, gradedAs = runId) {
  // Saving the workspace deletes the checkpoints, so in this order one of the two is found.
  const checkpoint = await artifactOf(ctx, runId, "checkpoint");
  const [workspace] = await ctx.db.select().from(workspaces).where(eq(workspaces.runId, runId));
  const logs = await artifactOf(ctx, runId, "logs");
  const reproduction = workspace && (await artifactOf(ctx, gradedAs, "reproduction"));
  return { final: workspace !== undefined, workspace: workspace ?? checkpoint, logs, reproduction };
}

export async function describeSaved(ctx: Context, runId: string, gradedAs = runId): Promise<SavedFiles> {
  const { final, workspace, logs, reproduction } = await findArchives(ctx, runId, gradedAs);
  const describe = (row: typeof workspace) =>
    row ? { final, savedAt: row.createdAt.toISOString(), archiveBytes: row.archiveBytes } : null;
  return {
    workspace: describe(workspace),
    logs: describe(logs),
    reproduction: describe(reproduction) ?? undefined,
    expired: await expiredOf(ctx, runId, gradedAs),
  };
}

const ABSENT = {
  workspace: ["No workspace has been saved yet.", "This run ended before its workspace was saved."],
  logs: ["Nothing has been saved from ASSAY_LOGS yet.", "Nothing was saved from this run's ASSAY_LOGS."],
  reproduction: ["Nothing has been reproduced yet.", "Nothing was reproduced in this run."],
} as const;

export async function locate(ctx: Context, { run }: SavedRun, set: FileSet): Promise<Shelved> {
  const row = (await findArchives(ctx, run.id, run.gradedAs))[set];
  if (!row) {
    const expired = await whyExpired(ctx, set, run.id, run.gradedAs);
    throw new Refusal("not-found", expired ?? ABSENT[set][isFinal(run.status) ? 1 : 0]);
  }
  return { blob: row.blob, archiveBytes: row.archiveBytes, kind: "workspace" };
}

/** A checkpoint is deleted when the next one arrives, which may be between finding it and reading it. */
export function explainLoss(error: unknown): never {
  if (!hasCode(error, "ENOENT")) throw error;
  throw new Refusal(
    "not-found",
    "The archive is no longer stored. If it was a checkpoint, a newer one has replaced it: ask again.",
  );
}

export const borrow = (ctx: Context, archive: Shelved) =>
  ctx.caches.archives.borrow(ctx.blobs, archive).catch(explainLoss);
