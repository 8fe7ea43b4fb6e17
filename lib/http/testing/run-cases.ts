import { writeFileSync } from "node:fs";
import path from "node:path";
import { eq } from "drizzle-orm";
import { attempts, workspaces } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { sha256 } from "@/lib/formats/signature";
import { ANYONE, LAB_ONLY, maintainers } from "./statuses";

/** The public run, with a workspace. It has ended, so its runner can no longer send one. */
const saved =
  (part) =>
  async ({ portal, open }) => {
    const { db, blobs, clock } = portal.ctx;
    const runId = open.runs[0].id;
    const archive = tarGz({ answer: "0.5" });
    const blob = sha256(archive);
    if (!(await blobs.has(blob))) {
      writeFileSync(path.join(blobs.scratchDir, blob), archive);
      await blobs.put(path.join(blobs.scratchDir, blob), blob);
    }
    const [{ id: attemptId }] = await db.select().from(attempts).where(eq(attempts.runId, runId));
    await db
      .insert(workspaces)
      .values({ runId, attemptId, hash: blob, blob, archiveBytes: archive.length, createdAt: clock.now() })
      .onConflictDoNothing();
    return [`/runs/${runId}/${part}`];
  };

export const runCases = [
  ["getRun", ({ open }) => [`/runs/${open.runs[0].id}`], ANYONE],
  ["getRun", ({ hidden }) => [`/runs/${hidden.runs[0].id}`], LAB_ONLY],
  ["readLogs", ({ open }) => [`/runs/${open.runs[0].id}/logs`], LAB_ONLY],
  ["downloadLog", ({ open }) => [`/runs/${open.runs[0].id}/logs/download`], LAB_ONLY],
  ["listRunFiles", saved("files"), LAB_ONLY],
  ["readRunFile", saved("files/text?path=answer"), LAB_ONLY],
  ["downloadRunFile", saved("files/download?path=answer"), LAB_ONLY],
  ["downloadRunArchive", saved("files/archive"), LAB_ONLY],
  ["listRunChanges", saved("changes"), LAB_ONLY],
  ["readRunDiff", saved("changes/diff?path=answer"), LAB_ONLY],
  ["downloadRunPatch", saved("changes/patch"), LAB_ONLY],
  ["resumeRun", ({ open }) => [`/runs/${open.runs[0].id}/resume`], [401, 403, 409, 409, 409, 409]],
  ["resumeRun", ({ hidden }) => [`/runs/${hidden.runs[0].id}/resume`], [401, 404, 409, 409, 409, 409]],
  ["releaseRun", ({ open }) => [`/runs/${open.runs[0].id}/release`], maintainers(409)],
];
