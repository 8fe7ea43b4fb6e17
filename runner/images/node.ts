import { existsSync, realpathSync } from "node:fs";
import { chmod, mkdir, symlink } from "node:fs/promises";
import path from "node:path";
import { libraryMounts, NODE_FOLDER } from "../sandboxes/host-view";
import { SYSTEM_PATH } from "../sandboxes/sandbox";
import type { TaskSystem } from "./system";

/** Most agents need Node, and few tasks' images have it. The runner's own goes last on the PATH. */
export async function lendNode(
  dir: string,
  searchPath = SYSTEM_PATH,
): Promise<Pick<TaskSystem, "mounts" | "variables">> {
  if (process.platform !== "linux") return { mounts: [], variables: {} };
  const node = realpathSync(process.execPath);
  const npm = path.join(node, "../../lib/node_modules/npm");
  const bin = path.join(dir, "node-bin");
  const shown = { bin, node, ...(existsSync(npm) && { npm: realpathSync(npm) }) };
  await mkdir(bin);
  await chmod(bin, 0o755);
  await symlink("../node", path.join(bin, "node"));
  for (const name of shown.npm ? ["npm", "npx"] : [])
    await symlink(`../npm/bin/${name}-cli.js`, path.join(bin, name));
  return {
    mounts: [
      ...Object.entries(shown).map(([name, source]) => ({
        source,
        target: path.join(NODE_FOLDER, "..", name),
        writable: false,
      })),
      ...libraryMounts(node),
    ],
    variables: { PATH: `${searchPath}:${NODE_FOLDER}` },
  };
}
