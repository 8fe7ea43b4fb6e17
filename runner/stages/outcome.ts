import { z } from "zod";
import type { Stage, StageTurn } from "@/lib/contracts/graders/review";
import { decodeText } from "@/lib/formats/text";
import { quoteAll } from "@/lib/formats/wording";
import type { Performance } from "../attempt/performance";
import { AgentFolder } from "../files/folder-view";
import { readLastObject } from "../graders/desk/json";
import { describeEnd, type JobEnd } from "../sandboxes/run-job";
import { sendable } from "../text";

export const VERDICT_FILE = "self-review.json";
const MAX_VERDICT_BYTES = 64 * 1024;
const MAX_FEEDBACK_CHARS = 4000;

const verdictSchema = z.object({
  score: z
    .union([
      z.number(),
      z
        .string()
        .regex(/^\d+(\.\d+)?$/)
        .transform(Number),
    ])
    .pipe(z.number().min(0).max(10)),
  feedback: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join("\n"))]).catch(""),
});

interface Ending {
  stage: Stage;
  end: JobEnd;
  /** The run can have no more turns. */
  isSpent: boolean;
  /** The turn's ASSAY_LOGS. */
  folder: string;
}

/** The turn, with how it ended and what it left. */
export async function closeTurn(
  { kept, logs, secrets, meter }: Performance,
  turn: StageTurn,
  { stage, end, isSpent, folder }: Ending,
): Promise<StageTurn> {
  const { breach, exitCode } = end;
  let ended: StageTurn["ended"] = exitCode === 0 ? "finished" : "crashed";
  if (breach || isSpent) ended = breach?.limit === "time" ? "out-of-time" : "stopped";
  if (breach || exitCode !== 0)
    logs.note(`In this turn the agent ${ended === "out-of-time" ? "used all its time" : describeEnd(end)}.`);
  const closed = { ...turn, toSec: meter.usage.usedSec, ended };

  if (turn.step === "work") {
    const missing = await findMissing(stage, kept.workspace);
    if (missing.length > 0) logs.note(`The stage has not left ${quoteAll(missing)}.`);
    return { ...closed, missing };
  }
  const verdict = await readVerdict(folder);
  if (!verdict) {
    logs.note("The self-review gave no verdict, so the work goes on as it is.");
    return closed;
  }
  logs.note(`The agent gave its own work ${verdict.score} out of 10.`);
  const feedback = sendable(secrets.scrubber.text(verdict.feedback), MAX_FEEDBACK_CHARS);
  return { ...closed, score: verdict.score, feedback };
}

/** Those of the stage's files and folders that are absent, or hold nothing. */
async function findMissing({ leaves }: Stage, workspace: string): Promise<string[]> {
  const view = await AgentFolder.of(workspace);
  const missing = [];
  for (const name of leaves) if (!(await holdsSomething(view, name))) missing.push(name);
  return missing;
}

async function holdsSomething(view: AgentFolder, name: string): Promise<boolean> {
  const item = await view.find(name);
  if (!item?.isFolder) return item !== null && item.bytes > 0;
  for await (const { isFolder, bytes } of view.walk(item)) if (!isFolder && bytes > 0) return true;
  return false;
}

/** What a self-review wrote into its ASSAY_LOGS. Null if that is no verdict. */
async function readVerdict(logs: string): Promise<z.infer<typeof verdictSchema> | null> {
  const bytes = await (await AgentFolder.of(logs)).read(VERDICT_FILE, MAX_VERDICT_BYTES);
  try {
    return bytes && readLastObject(decodeText(bytes, VERDICT_FILE).text, verdictSchema);
  } catch {
    return null;
  }
}
