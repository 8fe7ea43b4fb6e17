import { constants } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { AGENT_MANIFEST, type AgentManifest } from "@/lib/contracts/agent";
import { readAgentManifest } from "@/lib/formats/agent-manifest";
import { handOver } from "../files/owner";
import { removeTree } from "../files/remove";
import { AgentFault } from "./fault";
import { fetchCommit } from "./git";
import { prepareOwnImage } from "./image";
import type { Preparation } from "./preparation";
import { adoptManifest } from "./repository";
import { runSetup } from "./setup";

export interface PreparedAgent {
  /** Other runs share it, so it is mounted read-only. It may hold links to anywhere: never read it from outside. */
  dir: string;
  manifest: AgentManifest & { command: string };
  /** For the agent's own step. The task's set-up and grader keep the task's. */
  image: string | null;
}

interface Reading {
  manifest: PreparedAgent["manifest"];
  notices: string[];
}

const TWO_IMAGES =
  "The agent names an image, and this task has an environment of its own, with its files and tools. " +
  "Remove image from agent.toml, and install what the agent needs in its setup.";

const FILES = "files";
const READING = "reading.json";

/** Lends `work` the agent, fetched and set up. It gives a verdict for the lab's fault, and throws for ours. */
export async function prepareAgent<T>(
  preparation: Preparation,
  work: (agent: PreparedAgent) => Promise<T>,
): Promise<T | { status: "failed"; detail: string }> {
  const { request, taskImage, cache, logs, signal } = preparation;
  // What a maintainer's allowance fetched is not for another who names the same address.
  const key = `agent ${request.agent} ${request.privateSource ? "private" : "public"}`;
  try {
    return await cache.use(key, { fill: (dir) => gather(preparation, dir), signal }, async (entry) => {
      const { manifest, notices } = JSON.parse(await readFile(path.join(entry, READING), "utf8")) as Reading;
      for (const notice of notices) logs.note(notice);
      if (manifest.image && preparation.taskSystem?.admitsImages === false) throw new AgentFault(TWO_IMAGES);
      const image = manifest.image ? await prepareOwnImage(preparation, manifest.image) : taskImage;
      const files = path.join(entry, FILES);
      const { setup } = manifest;
      if (!setup) return work({ dir: files, manifest, image });

      let reused = true;
      const fill = async (dir: string) => {
        reused = false;
        await cp(files, dir, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
        await handOver(dir, preparation.sandbox.owner);
        await runSetup(preparation, { dir, command: setup, image, ownImage: Boolean(manifest.image) });
      };
      return cache.use(`${key} set up in ${image ?? "the default"}`, { fill, signal }, (dir) => {
        if (reused) logs.note("The agent's set-up was done for an earlier run, whose log has its output.");
        return work({ dir, manifest, image });
      });
    });
  } catch (error) {
    if (error instanceof AgentFault) return { status: "failed", detail: error.message };
    throw error;
  }
}

async function gather(preparation: Preparation, entry: string): Promise<void> {
  const files = path.join(entry, FILES);
  await mkdir(entry, { recursive: true });
  await preparation.fetchBundle(files);
  const { manifest } = readAgentManifest(await readFile(path.join(files, AGENT_MANIFEST)));
  let reading = { manifest, notices: [] as string[] };
  if (manifest.source) {
    await removeTree(files);
    const found = await fetchCommit(preparation, manifest.source, files);
    const adopted = adoptManifest(manifest, found.manifest);
    reading = { manifest: adopted.manifest, notices: [...found.notices, ...adopted.notices] };
  }
  await handOver(files, preparation.sandbox.owner);
  await writeFile(path.join(entry, READING), JSON.stringify(reading));
}
