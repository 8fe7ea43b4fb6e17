import { setImmediate as letOthersIn } from "node:timers/promises";
import { and, eq, like, type SQL } from "drizzle-orm";
import { formatBytes } from "@/lib/contracts/amounts";
import { logChunks } from "@/lib/db";
import { artifactOf } from "../../attempts/artifacts";
import type { Context } from "../../context";
import { readChunks } from "../../runs/read-logs";
import { borrow } from "../../workspaces/locate";
import type { Passage } from "../rules/dossier";
import { filesOf, readCandidates } from "./files";
import { absent, coverageOf, type Reading, SCAN_LIMITS, type ScanSubject } from "./source";

const CHUNKS_A_QUERY = 500;
const MAX_CARRIED_CHARS = 2000;
/** It is read as a trajectory. */
const OWN_ACCOUNT = "trajectory.json";

/** The grader's log is never read: it may hold answers, and a flag's evidence is shown to the run's lab. */
export async function readLogSource(ctx: Context, { run }: ScanSubject): Promise<Reading> {
  const from = (source: "agent" | "network") =>
    and(eq(logChunks.runId, run.id), eq(logChunks.source, source));
  const output = await readEnd(ctx, from("agent"), SCAN_LIMITS.logBytes);
  const refused = and(from("network"), like(logChunks.text, "%the task blocks%"));
  const refusals = await readEnd(ctx, refused, SCAN_LIMITS.refusalBytes);
  const left = await readLeftFiles(ctx, run.id);
  const passages = [
    ...wholeLines(output.chunks),
    ...refusals.chunks.map(({ id, text }): Passage => ({
      role: "network",
      place: { kind: "log", source: "network", chunk: id },
      text,
    })),
    ...left.passages,
  ];
  if (passages.length === 0) return absent();
  const gaps = [
    output.cut && `Only the last ${formatBytes(SCAN_LIMITS.logBytes)} of the agent's output was read.`,
    refusals.cut && `Only the last ${formatBytes(SCAN_LIMITS.refusalBytes)} of refused requests was read.`,
  ];
  return { ...coverageOf([...gaps, ...left.gaps]), passages };
}

async function readEnd(ctx: Context, where: SQL | undefined, maxBytes: number) {
  const pages: { id: number; text: string }[][] = [];
  let [bytes, cut] = [0, true];
  while (cut && bytes < maxBytes) {
    const before = pages.at(-1)?.[0]?.id;
    const page = await readChunks(ctx, where, { after: 0, before, last: true, limit: CHUNKS_A_QUERY });
    pages.push(page.rows);
    // An empty chunk is a row to read too.
    for (const { text } of page.rows) bytes += Math.max(Buffer.byteLength(text), 64);
    cut = page.cut;
    await letOthersIn();
  }
  return { chunks: pages.reverse().flat(), cut };
}

/** A line that a chunk's end cuts is given with the chunk that ends it. */
function wholeLines(chunks: { id: number; text: string }[]): Passage[] {
  let carried = "";
  return chunks.map(({ id, text }, index) => {
    const joined = carried + text;
    const end = joined.lastIndexOf("\n") + 1;
    const carries = index < chunks.length - 1 && joined.length - end <= MAX_CARRIED_CHARS;
    carried = carries ? joined.slice(end) : "";
    const place = { kind: "log", source: "agent", chunk: id } as const;
    return { role: "output", place, text: carries ? joined.slice(0, end) : joined };
  });
}

async function readLeftFiles(ctx: Context, runId: string): ReturnType<typeof readCandidates> {
  const saved = await artifactOf(ctx, runId, "logs");
  if (!saved) return { passages: [], gaps: [] };
  const { giveBack, ...archive } = await borrow(ctx, { ...saved, kind: "workspace" });
  try {
    const files = filesOf(archive, (path) => path !== OWN_ACCOUNT && { kind: "file", of: "logs", path });
    return await readCandidates(files, SCAN_LIMITS.logBytes);
  } finally {
    giveBack();
  }
}
