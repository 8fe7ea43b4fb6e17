import { z } from "zod";
import { isRefusal } from "@/lib/contracts/errors";
import type { Stage } from "@/lib/contracts/graders/review";
import { decodeText } from "@/lib/formats/text";
import { FolderView } from "../files/folder-view";

export const VERDICT_FILE = "self-review.json";
const MAX_VERDICT_BYTES = 64 * 1024;

const verdictSchema = z.object({
  score: z.number().min(0).max(10),
  feedback: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join("\n"))]).catch(""),
});

/** Those of the stage's files and folders that are absent, or hold nothing. */
export async function findMissing({ leaves }: Stage, workspace: string): Promise<string[]> {
  const view = await FolderView.of(workspace);
  const missing = [];
  for (const name of leaves) if (!(await holdsSomething(view, name))) missing.push(name);
  return missing;
}

async function holdsSomething(view: FolderView, name: string): Promise<boolean> {
  const item = await view.find(name);
  if (!item?.isFolder) return item !== null && item.bytes > 0;
  for await (const { isFolder, bytes } of view.walk(item)) if (!isFolder && bytes > 0) return true;
  return false;
}

/** What a self-review wrote into its ASSAY_LOGS. Null if that is no verdict. */
export async function readVerdict(logs: string): Promise<z.infer<typeof verdictSchema> | null> {
  const bytes = await (await FolderView.of(logs)).read(VERDICT_FILE, MAX_VERDICT_BYTES);
  try {
    return bytes && (verdictSchema.safeParse(JSON.parse(decodeText(bytes, VERDICT_FILE).text)).data ?? null);
  } catch (error) {
    if (error instanceof SyntaxError || isRefusal(error)) return null;
    throw error;
  }
}
