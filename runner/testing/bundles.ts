import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { stringify } from "smol-toml";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { freezeFolder } from "@/lib/formats/bundle";

export const HELD_OUT = "held-out-answer-7731";
export const SOLUTION = "withheld-solution-2209";

/** The score is whatever the workspace's `answer` holds, which is 0.1 to begin with. */
export const COPY_ANSWER = 'cat "$ASSAY_WORKSPACE/answer" > "$ASSAY_VERIFIER_LOGS/reward.txt"';

async function bundle(manifest, files) {
  const dir = await mkdtemp(path.join(tmpdir(), "assay-bundle-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      await mkdir(path.dirname(path.join(dir, "files", name)), { recursive: true });
      await writeFile(path.join(dir, "files", name), text);
    }
    const options = { scratchDir: path.join(dir, "scratch"), limits: TASK_LIMITS, manifest };
    const { hash, archivePath } = await freezeFolder(path.join(dir, "files"), options);
    return { hash, archive: await readFile(archivePath) };
  } finally {
    await rm(dir, { recursive: true });
  }
}

export function agentBundle(script, files = {}, more = {}) {
  const manifest = stringify({ name: "probe", command: ". ./main.sh", ...more });
  return bundle("agent.toml", { "agent.toml": manifest, "main.sh": script, ...files });
}

export function taskBundle({ grader = COPY_ANSWER, assay = {}, toml = {}, files = {} } = {}) {
  return bundle("task.toml", {
    "task.toml": stringify({ metadata: { assay: { isolation: "outputs", ...assay } }, ...toml }),
    "instruction.md": "Write a number in the file named answer.\n",
    "environment/answer": "0.1\n",
    "tests/test.sh": grader,
    "tests/key.txt": HELD_OUT,
    "solution/solve.sh": `echo ${SOLUTION}`,
    ...files,
  });
}
