import { lstatSync, readdirSync, readlinkSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { isWithin } from "@/lib/formats/paths";
import { shellWord } from "@/lib/formats/shell";
import { stepPacer } from "../files/entries";
import { removeTree } from "../files/remove";

const SCRIPT = ".assay-links.sh";
const MAX_LINKS = 10_000;

/**
 * A saved workspace has no link that leads out of it, and a Python environment is useless without its own. So a
 * script that makes them again is left among the agent's logs. Nothing may be running in either folder.
 */
export async function recordLinks(
  { workspace, logs }: { workspace: string; logs: string },
  shownAt: string,
): Promise<void> {
  const links = await findLinks(workspace);
  if (links.every(({ name, target }) => isWithin(path.resolve(shownAt, path.dirname(name), target), shownAt)))
    return;
  // All are listed, as one that leads to another which leads out is left out too.
  const lines = links.map(({ name, target }) => `link ${shellWord(target)} ${shellWord(name)}\n`);
  const script = path.join(logs, SCRIPT);
  await removeTree(script);
  const head = 'link() { [ -L "./$2" ] || [ -e "./$2" ] || ln -s -- "$1" "./$2"; }\n';
  writeFileSync(script, head + lines.join(""), { flag: "wx" });
}

/** The agent could have written that script itself, so it runs in the agent's sandbox and on the agent's time. */
export function afterRestoringLinks(command: string, logs: string): string {
  if (!lstatSync(path.join(logs, SCRIPT), { throwIfNoEntry: false })) return command;
  const script = `"$ASSAY_LOGS/${SCRIPT}"`;
  return `(cd "$ASSAY_WORKSPACE" && sh ${script}; rm -f ${script})\n${command}`;
}

/** Moves that script to the part of the logs that the agent is shown, where that is not all of them. */
export async function passLinksOn(logs: string, shown: string): Promise<void> {
  if (!lstatSync(path.join(logs, SCRIPT), { throwIfNoEntry: false })) return;
  await removeTree(path.join(shown, SCRIPT));
  renameSync(path.join(logs, SCRIPT), path.join(shown, SCRIPT));
}

async function findLinks(root: string): Promise<{ name: string; target: string }[]> {
  const links = [];
  const pace = stepPacer();
  const folders = [""];
  for (const folder of folders) {
    if (links.length >= MAX_LINKS) break;
    for (const entry of orNone(() => readdirSync(path.join(root, folder), { withFileTypes: true }))) {
      await pace();
      const name = path.join(folder, entry.name);
      if (entry.isDirectory()) folders.push(name);
      if (entry.isSymbolicLink())
        links.push(...orNone(() => [{ name, target: readlinkSync(path.join(root, name)) }]));
    }
  }
  return links.slice(0, MAX_LINKS);
}

/** What cannot be read here is not saved either. */
function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}
