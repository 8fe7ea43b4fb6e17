import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import { readTaskManifest } from "@/lib/formats/task-manifest";

/** An unpacked task. `solution/` is never named, so nothing can mount it. */
export interface Task {
  spec: TaskSpec;
  instruction: string;
  tests: string;
  /** Null if it has no starting files. */
  environment: string | null;
}

/** Throws with the reason if this runner cannot run it. */
export async function readTask(dir: string, slug: string): Promise<Task> {
  const has = (name: string) => existsSync(path.join(dir, name));
  const missing = [TASK_MANIFEST, "instruction.md", "tests/test.sh"].filter((name) => !has(name));
  if (missing.length > 0) throw new Error(`The task has no ${missing.join(" and no ")}.`);

  const spec = readTaskManifest(await readFile(path.join(dir, TASK_MANIFEST)), slug);
  if (has("environment/Dockerfile")) {
    throw new Error(
      "The task has an environment/Dockerfile, which this runner cannot build. " +
        "With one, environment/ is a build context and not the starting files, even if the task names an image.",
    );
  }
  const locate = (name: string) => realpath(path.join(dir, name));
  return {
    spec,
    instruction: await locate("instruction.md"),
    tests: await locate("tests"),
    environment: has("environment") ? await locate("environment") : null,
  };
}
