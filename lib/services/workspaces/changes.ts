import { formatBytes } from "@/lib/contracts/amounts";
import type { ChangesView, DiffView } from "@/lib/contracts/api/run-files";
import type { Paging } from "@/lib/contracts/api/shared";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { openOwnRun } from "../runs/access";
import { kindOf, sameContent, type Change } from "./compare";
import { DIFF_LANE, openComparison, type WorkspaceComparison } from "./comparison";
import { DIFF_BYTES } from "./line-diff";
import { describeStored, folderAt, leafAt, pathNames, noSuch, pageOfFolder } from "./tree";

export async function listChanges(
  ctx: Context,
  actor: Actor,
  id: string,
  query: Paging & { path: string },
): Promise<ChangesView> {
  const { changes, notice, close } = await openComparison(ctx, await openOwnRun(ctx, actor, id));
  close();
  const folder = folderAt(changes, pathNames(query.path));
  if (!folder) throw noSuch("changed folder", query.path);
  const page = pageOfFolder(folder, query, (change) => ({ kind: "file" as const, change: kindOf(change) }));
  return { ...folder.totals, ...page, notice };
}

export async function readDiff(ctx: Context, actor: Actor, id: string, path: string): Promise<DiffView> {
  const comparison = await openComparison(ctx, await openOwnRun(ctx, actor, id));
  try {
    const change = leafAt(comparison.changes, path);
    if (!change) throw noSuch("changed file", path);
    return {
      path,
      change: kindOf(change),
      before: change.before ? describeStored(change.before) : null,
      after: change.after ? describeStored(change.after) : null,
      ...(await compareLines(ctx, comparison, change)),
    };
  } finally {
    comparison.close();
  }
}

async function compareLines(ctx: Context, { read }: WorkspaceComparison, change: Change) {
  if (sameContent(change)) return { hunks: [], notices: ["Only whether it is executable changed."] };
  if ([change.before, change.after].some((side) => side?.kind === "file" && side.bytes > DIFF_BYTES))
    return { hunks: [], notices: [`Files over ${formatBytes(DIFF_BYTES)} are not compared line by line.`] };
  return ctx.calculator.run("diff", await read(change), DIFF_LANE);
}
