import { eq } from "drizzle-orm";
import type { Resume } from "@/lib/contracts/resume";
import { attempts, workspaces } from "@/lib/db";
import type { Context } from "../context";
import type { Run } from "../runs/settle";
import { artifactOf, type StoredArtifact } from "./artifacts";

type Resumable = Pick<Run, "id" | "extendsRunId">;

export interface ResumePoint extends Pick<Resume, "cause" | "usedSec"> {
  checkpoint: StoredArtifact;
  logs: StoredArtifact | undefined;
}

/** A runner saves checkpoints only of an agent that can go on from one, so to have one is to be resumed. */
export async function resumePointOf(ctx: Context, run: Resumable): Promise<ResumePoint | undefined> {
  const checkpoint = await artifactOf(ctx, run.id, "checkpoint");
  if (checkpoint) {
    const logs = checkpoint.logsHash ? await artifactOf(ctx, run.id, "logs", checkpoint.logsHash) : undefined;
    return { cause: "fault", checkpoint, logs, usedSec: checkpoint.usedSec ?? 0 };
  }
  if (!run.extendsRunId) return undefined;
  const [earlier] = await ctx.db
    .select({ workspace: workspaces, usage: attempts.usage, agentEnd: attempts.agentEnd })
    .from(workspaces)
    .innerJoin(attempts, eq(attempts.id, workspaces.attemptId))
    .where(eq(workspaces.runId, run.extendsRunId));
  if (!earlier) return undefined;
  const usedSec = earlier.usage?.usedSec ?? (earlier.agentEnd?.durationMs ?? 0) / 1000;
  const logs = await artifactOf(ctx, run.extendsRunId, "logs");
  return { cause: "extension", checkpoint: earlier.workspace, logs, usedSec };
}

export async function resumeOf(ctx: Context, run: Resumable): Promise<Resume | undefined> {
  const point = await resumePointOf(ctx, run);
  return point && { ...point, checkpoint: point.checkpoint.hash, logs: point.logs?.hash ?? null };
}
