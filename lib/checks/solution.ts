import { constants, existsSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import path from "node:path";
import { filesUnder } from "./task-files";

export const SOLUTION = "solution";

export const INTO_WORKSPACE = 'cd "${ASSAY_WORKDIR:-$ASSAY_WORKSPACE}" || exit';

/** The command of an agent that brings the solution. A runner before protocol 3 does not show it at /solution. */
export const SOLVE = [
  `script="\${ASSAY_SOLUTION:-$PWD/${SOLUTION}}/solve.sh"`,
  INTO_WORKSPACE,
  '[ -x "$script" ] && exec "$script"',
  'shell=sh; command -v bash >/dev/null && shell=bash; exec "$shell" "$script"',
].join("\n");

export const hasSolution = (taskDir: string) => existsSync(path.join(taskDir, SOLUTION, "solve.sh"));

export async function copySolution(taskDir: string, agentDir: string): Promise<void> {
  for (const { name, source } of await filesUnder(taskDir, SOLUTION)) {
    await mkdir(path.dirname(path.join(agentDir, name)), { recursive: true });
    await copyFile(source, path.join(agentDir, name), constants.COPYFILE_FICLONE);
  }
}
