import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { asksModels } from "@/lib/contracts/graders";
import { TASK_ADDITIONS, TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import { readTaskManifest } from "@/lib/formats/task-manifest";

/** An unpacked task. `solution/` is never named, so nothing can mount it. */
export interface Task {
  spec: TaskSpec;
  instruction: string;
  tests: string;
  /** Null if it has no starting files. */
  environment: string | null;
  /** What its `install` command starts from. */
  installFiles: string | null;
  hint: string | null;
}

/** Throws with the reason if this runner cannot run it. */
export async function readTask(dir: string, slug: string): Promise<Task> {
  const has = (name: string) => existsSync(path.join(dir, name));
  const read = (name: string) => (has(name) ? readFile(path.join(dir, name)) : null);
  const manifest = await read(TASK_MANIFEST);
  const spec = manifest && readTaskManifest(manifest, slug, { additions: await read(TASK_ADDITIONS) });
  const grader = asksModels(spec?.grader) ? "tests" : "tests/test.sh";
  const missing = [TASK_MANIFEST, "instruction.md", grader].filter((name) => !has(name));
  if (!spec || missing.length > 0) throw new Error(`The task has no ${missing.join(" and no ")}.`);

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
    installFiles: has("install") ? await locate("install") : null,
    hint: has("hint.md") ? await locate("hint.md") : null,
    environment: has("environment") ? await locate("environment") : null,
  };
}
