import { readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { hasCode } from "@/lib/contracts/errors";
import { type StageTurn, stageTurnSchema } from "@/lib/contracts/graders/review";
import { writeDurably } from "../files/durable";

/**
 * It lies at the top of the run's logs, so a checkpoint holds it was at the same moment as the workspace. No
 * sandbox is shown that folder: each turn gets one below it.
 */
const FILE = "stages.json";

/** The last turn is the one under way. */
const recordSchema = z.object({ run: z.string(), turns: z.array(stageTurnSchema).min(1) });
type StageRecord = z.infer<typeof recordSchema>;

export async function readRecord(logs: string): Promise<StageRecord | null> {
  try {
    return recordSchema.parse(JSON.parse(await readFile(path.join(logs, FILE), "utf8")));
  } catch (cause) {
    if (hasCode(cause, "ENOENT")) return null;
    throw new Error("The record of the run's stages cannot be read.", { cause });
  }
}

export const writeRecord = (logs: string, record: StageRecord) =>
  writeDurably(path.join(logs, FILE), JSON.stringify(record, null, 2));

/** Each turn's ASSAY_LOGS. An agent that found its last conversation there would go on with it, and miss the new instruction. */
export const turnLogFolders = (logs: string, turns: readonly StageTurn[]) =>
  turns.map(({ stage, step }, index) =>
    path.join(logs, `${String(index + 1).padStart(2, "0")}-${stage}-${step}`),
  );

export async function turnFolders(logs: string): Promise<string[]> {
  return turnLogFolders(logs, (await readRecord(logs))?.turns ?? []);
}
