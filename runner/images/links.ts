import { lstatSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import path from "node:path";
import type { Bench } from "../attempt/bench";
import { stepPacer } from "../files/entries";

/**
 * A saved workspace has no link that leads out of it, but an image may have made some, as for a Python environment.
 * Those are the task's and not the agent's, so the grader gets them back. Nothing may be running in the workspace.
 */
export async function restoreOwnLinks(
  { task, workspacePath: shownAt }: Bench,
  workspace: string,
): Promise<void> {
  const start = task.system && task.environment;
  if (!start) return;
  const pace = stepPacer();
  const statOf = (name: string) => lstatSync(path.join(workspace, name), { throwIfNoEntry: false });
  const folders = [""];
  for (const folder of folders) {
    for (const entry of readdirSync(path.join(start, folder), { withFileTypes: true })) {
      await pace();
      const name = path.join(folder, entry.name);
      if (entry.isDirectory() && statOf(name)?.isDirectory()) folders.push(name);
      if (entry.isSymbolicLink() && !statOf(name) && leadsOut(start, name, shownAt))
        symlinkSync(readlinkSync(path.join(start, name)), path.join(workspace, name));
    }
  }
}

const MAX_HOPS = 40;

/** One that stays inside and is missing was removed by the agent. */
function leadsOut(start: string, link: string, shownAt: string): boolean {
  let name = link;
  for (let hops = 0; hops < MAX_HOPS; hops++) {
    const target = readlinkSync(path.join(start, name));
    name = path.relative(shownAt, path.resolve(shownAt, path.dirname(name), target));
    if (name.split("/")[0] === "..") return true;
    if (!isLink(path.join(start, name))) return false;
  }
  return false;
}

function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}
