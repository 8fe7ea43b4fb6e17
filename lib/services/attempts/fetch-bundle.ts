import { eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { workspaces } from "@/lib/db";
import { openArchive, openBundle, type Archive } from "../bundles";
import type { Context } from "../context";
import { findingsOf } from "../findings/read";
import type { SignedRequest } from "../runners/authenticate";
import type { Run } from "../runs/settle";
import { artifactOf, type StoredArtifact } from "./artifacts";
import { holdLease } from "./hold-lease";
import { resumePointOf } from "./resume";

export async function fetchBundle(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  kind: string,
): Promise<Archive> {
  const held = await holdLease(ctx, request, attemptId);
  if (kind === "agent" || kind === "task") return openBundle(ctx, held[kind]!);
  const stored = await savedOf(ctx, held.run, kind);
  if (!stored) throw new Refusal("not-found", "The attempt has no such bundle.");
  return openArchive(ctx, stored);
}

async function savedOf(ctx: Context, run: Run, kind: string): Promise<StoredArtifact | undefined> {
  if (kind === "checkpoint" || kind === "logs") return (await resumePointOf(ctx, run))?.[kind];
  if (kind === "reproduction") {
    // The finding names the one that leaves were judged on. It may still be on its way.
    const [found] = await findingsOf(ctx, run.id, "reproduction");
    return artifactOf(ctx, run.id, kind, found?.bundle ?? undefined);
  }
  if (kind !== "workspace") return undefined;
  return (await ctx.db.select().from(workspaces).where(eq(workspaces.runId, run.id)))[0];
}
