import { mkdir } from "node:fs/promises";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { slugSchema } from "@/lib/contracts/common";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import { freezeFolder, type FrozenBundle } from "../bundle";
import { parseFields } from "../fields";
import { readTask } from "../task-manifest";
import { quote } from "../wording";
import type { Checkout } from "./types";

export interface FrozenTask {
  slug: string;
  spec: TaskSpec;
  bundle: FrozenBundle;
}

/** Bundles and reads a task as the portal will. Its files stay in `scratchDir`, which the caller removes. */
export async function freezeTask(
  { slug, dir }: Checkout["tasks"][number],
  scratchDir: string,
): Promise<FrozenTask> {
  parseFields(slugSchema, slug, `The name of the task ${quote(slug)}`);
  await mkdir(scratchDir, { recursive: true });
  try {
    const bundle = await freezeFolder(dir, { scratchDir, limits: TASK_LIMITS, manifest: TASK_MANIFEST });
    return { slug, bundle, spec: (await readTask(bundle, slug)).spec };
  } catch (cause) {
    if (!isRefusal(cause) || cause.message.includes(quote(slug))) throw cause;
    throw new Refusal(cause.code, `In the task ${quote(slug)}: ${cause.message}`, { cause });
  }
}
