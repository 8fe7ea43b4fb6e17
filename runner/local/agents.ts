import { createReadStream } from "node:fs";
import { mkdtemp, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { stringify } from "smol-toml";
import { copySolution, hasSolution, SOLUTION, SOLVE } from "@/lib/checks/solution";
import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { freezeFolder, freezeUpload, type FrozenBundle } from "@/lib/formats/bundle";
import { quote } from "@/lib/formats/wording";

/** `oracle`, `empty`, or the path of an agent's folder or archive. */
export async function freezeAgent(agent: string, taskDir: string, scratchDir: string): Promise<FrozenBundle> {
  const options = { scratchDir, limits: AGENT_LIMITS, manifest: AGENT_MANIFEST };
  if (agent === "oracle" && !hasSolution(taskDir))
    throw new Refusal("invalid", `The task has no ${SOLUTION}/solve.sh for the oracle to run.`);
  if (agent === "oracle" || agent === "empty") {
    const dir = await mkdtemp(path.join(scratchDir, "agent-"));
    if (agent === "oracle") await copySolution(taskDir, dir);
    const command = agent === "oracle" ? SOLVE : "true";
    await writeFile(path.join(dir, AGENT_MANIFEST), stringify({ name: agent, command }));
    return freezeFolder(dir, options);
  }
  const found = await stat(agent).catch(() => null);
  if (found?.isDirectory()) return freezeFolder(agent, options);
  if (found?.isFile()) return freezeUpload(createReadStream(agent), options);
  throw new Refusal(
    "invalid",
    `--agent: ${quote(agent)} ${found ? "is a pipe or a device" : "does not exist"}. Give oracle, empty, the folder that holds ${AGENT_MANIFEST}, or a zip or tar.gz of it.`,
  );
}
