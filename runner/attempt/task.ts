import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { asksModels } from "@/lib/contracts/graders";
import { TASK_ADDITIONS, TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import { DOCKERFILE, type Dockerfile, readDockerfile } from "@/lib/formats/dockerfile";
import { readHarborKeys, type TaskVariables } from "@/lib/formats/harbor-keys";
import { COMPOSE_FILE } from "@/lib/formats/task-environment";
import { readTaskManifest } from "@/lib/formats/task-manifest";
import { readTomlTable } from "@/lib/formats/toml";
import type { TaskSystem } from "../images/system";

/** An unpacked task. `solution/` is never named, so nothing can mount it. */
export interface Task {
  spec: TaskSpec;
  instruction: string;
  tests: string;
  /** Null if it has no starting files. With a Dockerfile, it is the build's context until `system` is set. */
  environment: string | null;
  dockerfile: Dockerfile | null;
  /** Set by `withEnvironment`. */
  system?: TaskSystem;
  variables: TaskVariables;
  asksForRoot: boolean;
  /** What its `install` command starts from. */
  installFiles: string | null;
  hint: string | null;
}

/** Throws with the reason if this runner cannot run it. */
export async function readTaskFolder(dir: string, slug: string): Promise<Task> {
  const has = (name: string) => existsSync(path.join(dir, name));
  const read = (name: string) => (has(name) ? readFile(path.join(dir, name)) : null);
  const manifest = await read(TASK_MANIFEST);
  const dockerfile = await read(DOCKERFILE);
  const beside = { additions: await read(TASK_ADDITIONS), dockerfile, hasCompose: has(COMPOSE_FILE) };
  const spec = manifest && readTaskManifest(manifest, slug, beside);
  const grader = asksModels(spec?.grader) ? "tests" : "tests/test.sh";
  const missing = [TASK_MANIFEST, "instruction.md", grader].filter((name) => !has(name));
  if (!spec || missing.length > 0) throw new Error(`The task has no ${missing.join(" and no ")}.`);

  const { variables, asksForRoot } = readHarborKeys(readTomlTable(manifest, TASK_MANIFEST).table);
  const locate = (name: string) => realpath(path.join(dir, name));
  return {
    spec,
    variables,
    asksForRoot,
    dockerfile: dockerfile && readDockerfile(dockerfile),
    instruction: await locate("instruction.md"),
    tests: await locate("tests"),
    installFiles: has("install") ? await locate("install") : null,
    hint: has("hint.md") ? await locate("hint.md") : null,
    environment: has("environment") ? await locate("environment") : null,
  };
}
