import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { eq } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { describeIssues } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { ARTIFACT_KINDS, labelSchema, type ArtifactKind, type Label } from "@/lib/contracts/resume";
import { workspaces } from "@/lib/db";
import { transact, type Context, type Transaction } from "../context";
import { alteredBody, parseSignedBody, type SignedRequest } from "../runners/authenticate";
import { putBlob, releaseBlobs } from "../storage/shared-blobs";
import { addArtifact, artifactOf, dropOlder, knownStart, type StoredArtifact } from "./artifacts";
import { attemptEnded, holdLease } from "./hold-lease";
import { lockAttempt, type Attempt } from "./lifecycle";

const isArtifact = (kind: string): kind is ArtifactKind =>
  (ARTIFACT_KINDS as readonly string[]).includes(kind);

export async function saveBundle(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  {
    kind,
    query,
    archive,
  }: { kind: string; query: Record<string, string>; archive: AsyncIterable<Uint8Array> },
) {
  const { bodySha256 } = await holdLease(ctx, request, attemptId);
  if (kind !== "workspace" && !isArtifact(kind))
    throw new Refusal("not-found", `Only these can be uploaded: workspace, ${ARTIFACT_KINDS.join(", ")}.`);
  const { data: label, error } = labelSchema.safeParse(query);
  if (!label) throw new Refusal("invalid", `The upload's query is wrong. ${describeIssues(error)}.`);

  const file = path.join(ctx.blobs.scratchDir, randomUUID());
  try {
    const stored = { hash: label.hash, ...(await spool(archive, file)) };
    if (stored.blob !== bodySha256) throw alteredBody();
    await ctx.blobs.doubt(stored.blob);
    const spare = [stored.blob];
    try {
      // Before the attempt is locked, or its heartbeats would wait for as long as a large upload takes.
      await ctx.blobs.stage(file, stored.blob);
      const dropped = await transact(ctx, async (ctx) => {
        const { blob, dropped } = await keep(ctx, await lockLive(ctx, attemptId), kind, stored, label);
        if (blob === stored.blob) await putBlob(ctx, file, blob);
        return dropped;
      });
      spare.push(...dropped);
    } finally {
      await releaseBlobs(ctx, spare);
    }
    return DONE;
  } finally {
    await rm(file, { force: true });
  }
}

/** Saves an artifact with no upload, if the portal has its files. */
export async function offerBundle(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  { kind, body }: { kind: string; body: Uint8Array },
): Promise<{ known: boolean }> {
  const { run, bodySha256 } = await holdLease(ctx, request, attemptId);
  if (!isArtifact(kind))
    throw new Refusal("not-found", `Only these can be offered: ${ARTIFACT_KINDS.join(", ")}.`);
  const label = parseSignedBody(labelSchema, body, bodySha256);

  const kept = await transact(ctx, async (ctx) => {
    const attempt = await lockLive(ctx, attemptId);
    const known = await (kind === "start"
      ? knownStart(ctx, run, label.hash)
      : artifactOf(ctx, run.id, kind, label.hash));
    return known && (await ctx.blobs.has(known.blob)) ? keep(ctx, attempt, kind, known, label) : null;
  });
  await releaseBlobs(ctx, kept?.dropped ?? []);
  return { known: kept !== null };
}

async function lockLive(ctx: Transaction, attemptId: string): Promise<Attempt> {
  const { attempt } = (await lockAttempt(ctx, attemptId))!;
  if (attempt.endedAt) throw attemptEnded();
  return attempt;
}

/** Gives the blob that is now named, if any, and those of the rows that it replaces. */
async function keep(
  ctx: Transaction,
  attempt: Attempt,
  kind: ArtifactKind | "workspace",
  stored: StoredArtifact,
  { hash, logs, usedSec = 0 }: Label,
): Promise<{ blob?: string; dropped: string[] }> {
  const { runId } = attempt;
  if (kind === "start" || kind === "reproduction")
    return { blob: await addArtifact(ctx, attempt, kind, stored), dropped: [] };
  // The first workspace saved for a run is the one that stays, and no more of the agent's work comes after it.
  if ((await ctx.db.$count(workspaces, eq(workspaces.runId, runId))) > 0) return { dropped: [] };
  if (kind === "logs") return { blob: await addArtifact(ctx, attempt, kind, stored), dropped: [] };
  if (logs && !(await artifactOf(ctx, runId, "logs", logs)))
    throw new Refusal("invalid", `The ${kind} names logs that have not been sent. Send them first.`);

  if (kind === "workspace") {
    await ctx.db
      .insert(workspaces)
      .values({ ...stored, runId, attemptId: attempt.id, createdAt: ctx.clock.now() });
    return { blob: stored.blob, dropped: await dropOlder(ctx, runId, { logs }) };
  }
  // An upload that its runner gave up on can still arrive, after a later one.
  const last = await artifactOf(ctx, runId, kind);
  if (usedSec < (last?.usedSec ?? 0)) return { dropped: [] };
  return {
    blob: await addArtifact(ctx, attempt, kind, stored, { logsHash: logs ?? null, usedSec }),
    dropped: await dropOlder(ctx, runId, { checkpoint: hash, logs }),
  };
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
