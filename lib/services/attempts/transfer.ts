import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { eq } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { hashSchema, idSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { attempts, entries, runs, submissions, taskVersions, workspaces } from "@/lib/db";
import { openArchive, openBundle, type Archive } from "../bundles";
import { transact, type Context } from "../context";
import { alteredBody, authenticateRequest, type SignedRequest } from "../runners/authenticate";
import { lockAttempt } from "./lifecycle";

const ended = () => new Refusal("conflict", "The attempt has ended, and with it the right to its files.");

/** Rights to an attempt's files last as long as its lease, however long that is. */
async function holdLease(ctx: Context, request: SignedRequest, attemptId: string) {
  const { runner, bodySha256 } = await authenticateRequest(ctx, request);
  const [held] = idSchema.safeParse(attemptId).success
    ? await ctx.db
        .select({
          attempt: attempts,
          agent: entries.agentHash,
          task: taskVersions.hash,
          workspace: workspaces,
        })
        .from(attempts)
        .innerJoin(runs, eq(runs.id, attempts.runId))
        .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
        .innerJoin(submissions, eq(submissions.id, runs.submissionId))
        .innerJoin(entries, eq(entries.id, submissions.entryId))
        .leftJoin(workspaces, eq(workspaces.runId, runs.id))
        .where(eq(attempts.id, attemptId))
    : [];
  if (held?.attempt.runnerId !== runner.id)
    throw new Refusal("not-found", "This runner was not given that attempt.");
  if (held.attempt.endedAt) throw ended();
  return { ...held, bodySha256 };
}

export async function fetchBundle(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  kind: string,
): Promise<Archive> {
  const held = await holdLease(ctx, request, attemptId);
  if (kind === "agent" || kind === "task") return openBundle(ctx, held[kind]!);
  if (kind === "workspace" && held.workspace) return openArchive(ctx, held.workspace);
  throw new Refusal("not-found", "The attempt has no such bundle.");
}

/** The first workspace saved for a run is the one that stays. */
export async function saveBundle(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  upload: { kind: string; hash: string | null; archive: AsyncIterable<Uint8Array> },
) {
  const { bodySha256 } = await holdLease(ctx, request, attemptId);
  if (upload.kind !== "workspace") throw new Refusal("not-found", "Only the workspace can be uploaded.");
  const hash = hashSchema.safeParse(upload.hash).data;
  if (!hash) throw new Refusal("invalid", "hash must be the workspace's content hash.");

  const file = path.join(ctx.blobs.scratchDir, randomUUID());
  try {
    const { blob, archiveBytes } = await spool(upload.archive, file);
    if (blob !== bodySha256) throw alteredBody();
    await transact(ctx, async (ctx) => {
      const { attempt, run } = (await lockAttempt(ctx, attemptId))!;
      if (attempt.endedAt) throw ended();
      const added = await ctx.db
        .insert(workspaces)
        .values({ runId: run.id, attemptId, hash, blob, archiveBytes, createdAt: ctx.clock.now() })
        .onConflictDoNothing()
        .returning();
      if (added.length > 0) await ctx.blobs.put(file, blob);
    });
    return DONE;
  } finally {
    await rm(file, { force: true });
  }
}

async function spool(archive: AsyncIterable<Uint8Array>, file: string) {
  const digest = createHash("sha256");
  let archiveBytes = 0;
  await pipeline(async function* () {
    for await (const chunk of archive) {
      archiveBytes += chunk.length;
      if (archiveBytes > WORKSPACE_LIMITS.maxUploadBytes) {
        throw new Refusal(
          "too-large",
          `A workspace's archive may be at most ${WORKSPACE_LIMITS.maxUploadBytes} bytes.`,
        );
      }
      digest.update(chunk);
      yield chunk;
    }
  }, createWriteStream(file));
  return { blob: digest.digest("hex"), archiveBytes };
}
