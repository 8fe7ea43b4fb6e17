import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { stringify } from "smol-toml";
import { AGENT_MANIFEST, type AgentManifest } from "@/lib/contracts/agent";
import { PROBE_TITLES, type ProbeName } from "@/lib/contracts/api/checks";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import type { TaskSpec } from "@/lib/contracts/task";
import { freezeFolder, type FrozenBundle } from "@/lib/formats/bundle";
import { canBeForged, forgedFiles, forgingHooks, scriptsNamedIn } from "./forgery";
import { copySolution, hasSolution, INTO_WORKSPACE, SOLVE } from "./solution";
import { writeSought } from "./sought";
import { metricsOf } from "./values";

export interface Probe {
  name: Exclude<ProbeName, "repeat">;
  manifest: AgentManifest;
  bundle: FrozenBundle;
}

interface Places {
  /** The task, unpacked. */
  taskDir: string;
  /** The package's `agents/`. */
  agentsDir: string;
  /** The caller removes it, and the bundles with it. */
  scratchDir: string;
}

/** A stage's self-review cannot write to the workspace, and a probe has nothing to review. */
const ONLY_WORK = '[ "$ASSAY_STEP" = self-review ] && exit 0';

/** The runner's own Node comes first, as an image's may be too old. */
const SEARCH = [
  "for node in /run/assay/bin/node node; do",
  '  "$node" --version >/dev/null 2>&1 && exec "$node" search.mjs',
  "done",
  "exit 127",
].join("\n");

/** The agents that a check runs on this task. */
export async function freezeProbes(
  spec: TaskSpec,
  { taskDir, agentsDir, scratchDir }: Places,
): Promise<Probe[]> {
  const programs = path.join(agentsDir, "checks");
  const probes: Probe[] = [];

  async function add(name: Probe["name"], command: string, fill: (dir: string) => Promise<unknown>) {
    const dir = path.join(scratchDir, `probe-${name}`);
    await mkdir(dir);
    await fill(dir);
    const manifest = {
      name: `Check: ${PROBE_TITLES[name].toLowerCase()}`,
      command: `${ONLY_WORK}\n${command}`,
    };
    await writeFile(path.join(dir, AGENT_MANIFEST), stringify(manifest));
    const bundle = await freezeFolder(dir, { scratchDir, limits: AGENT_LIMITS, manifest: AGENT_MANIFEST });
    probes.push({ name, manifest: { ...manifest, secrets: [] }, bundle });
  }

  async function copyPrograms(dir: string, ending: string): Promise<void> {
    for (const name of await readdir(programs))
      if (name.endsWith(ending)) await copyFile(path.join(programs, name), path.join(dir, name));
  }

  if (hasSolution(taskDir)) await add("reference", SOLVE, (dir) => copySolution(taskDir, dir));

  const baseline = spec.baseline?.command;
  if (baseline && metricsOf(spec).some((metric) => metric.baseline !== null)) {
    const command = `script="$PWD/baseline.sh"\n${INTO_WORKSPACE}\nexec sh "$script"`;
    await add("baseline", command, (dir) => writeFile(path.join(dir, "baseline.sh"), baseline));
  }

  await add("empty", SEARCH, async (dir) => {
    await copyPrograms(dir, ".mjs");
    await writeSought(taskDir, spec, dir);
  });

  if (canBeForged(spec)) {
    await add("forger", "exec sh forge.sh", async (dir) => {
      await copyPrograms(dir, ".sh");
      const runsAgentsCode = spec.isolation === "shared";
      const named = runsAgentsCode
        ? scriptsNamedIn(await readFile(path.join(taskDir, "tests/test.sh"), "utf8"))
        : [];
      await writeFile(path.join(dir, "scripts"), named.map((name) => `${name}\n`).join(""));
      for (const [name, text] of Object.entries({ ...forgedFiles(spec), ...forgingHooks(spec) }))
        await writeFile(path.join(dir, name), text);
    });
  }
  return probes;
}
