import { Readable } from "node:stream";
import { formatBytes, quote } from "@/lib/formats/wording";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { pacer } from "../jobs/pace";
import { downloadName, openOwnRun } from "../runs/access";
import { eachChange, kindOf, type Change } from "./compare";
import { DIFF_LANE, openComparison, type WorkspaceComparison } from "./comparison";
import { DIFF_BYTES, type PatchSide } from "./line-diff";
import type { StoredLeaf } from "./tree";

const BATCH_FILES = 500;

const filesOf = ({ before, after }: Change) => [before, after].filter((side) => side?.kind === "file");

function whyLeftOut(path: string, change: Change): string | null {
  if (/(^|\/)\.git(\/|$)/i.test(path)) return "git's own";
  if (filesOf(change).some(({ hasNul }) => hasNul)) return "binary";
  return filesOf(change).some(({ bytes }) => bytes > DIFF_BYTES) ? `over ${formatBytes(DIFF_BYTES)}` : null;
}

function sideOf(stored: StoredLeaf | undefined, content: string): PatchSide | undefined {
  if (!stored) return undefined;
  return { mode: stored.kind === "link" ? "120000" : stored.executable ? "100755" : "100644", content };
}

/** Git refuses a whole patch for one file that it cannot apply, so those are only named, in lines that it skips. */
async function* writePatch(
  ctx: Context,
  { changes, notice, read }: WorkspaceComparison,
): AsyncGenerator<Buffer> {
  const pause = pacer();
  const comments = notice ? [`# ${notice}\n`] : [];
  for (const [path, change] of eachChange(changes)) {
    const why = whyLeftOut(path, change);
    if (why) comments.push(`# Left out (${why}): ${quote(path)} was ${kindOf(change)}.\n`);
    if (comments.length >= BATCH_FILES) yield Buffer.from(comments.splice(0).join(""));
    await pause();
  }
  yield Buffer.from(comments.join(""));

  const batch: [string, Change][] = [];
  let bytes = 0;
  async function flush(): Promise<Buffer> {
    bytes = 0;
    const files = batch.splice(0).map(async ([path, change]) => {
      const { before, after } = await read(change);
      return { path, before: sideOf(change.before, before), after: sideOf(change.after, after) };
    });
    return Buffer.from(await ctx.calculator.run("patch", await Promise.all(files), DIFF_LANE), "latin1");
  }
  for (const [path, change] of eachChange(changes)) {
    await pause();
    if (whyLeftOut(path, change)) continue;
    batch.push([path, change]);
    for (const file of filesOf(change)) bytes += file.bytes;
    if (batch.length >= BATCH_FILES || bytes >= DIFF_BYTES) yield await flush();
  }
  yield await flush();
}

export async function downloadPatch(ctx: Context, actor: Actor, id: string) {
  const opened = await openOwnRun(ctx, actor, id);
  const comparison = await openComparison(ctx, opened);
  const stream = Readable.from(writePatch(ctx, comparison), { objectMode: false });
  return { name: downloadName(opened, ".patch"), stream: stream.once("close", comparison.close) };
}
