import path from "node:path";
import { stringify } from "smol-toml";
import { TASK_ADDITIONS, TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import { DOCKERFILE } from "../dockerfile";
import { fieldsOf } from "../json";
import { COMPOSE_FILE } from "../task-environment";
import { readTaskManifest } from "../task-manifest";
import { MAX_TOML_BYTES, readTomlTable } from "../toml";
import { existsIn, readFrom } from "./files";
import { lacksNetwork } from "./test-downloads";

export interface FoundTask {
  slug: string;
  /** Its folder, within the checkout. */
  name: string;
}

export interface HarborTask extends FoundTask {
  spec: TaskSpec;
  metadata: Record<string, unknown>;
  /** Its authors have given it settings for Assay, so none are added. */
  knowsAssay: boolean;
  /** What it needs in an assay.toml to run here as it does under Harbor. */
  additions: { grading_network?: "open"; root?: true };
}

export async function readHarborTask(dir: string, found: FoundTask): Promise<HarborTask> {
  const has = (file: string) => existsIn(dir, path.posix.join(found.name, file));
  const read = (file: string) => readFrom(dir, path.posix.join(found.name, file), MAX_TOML_BYTES);
  const readAny = async (file: string) => ((await has(file)) ? read(file) : null);

  const bytes = await read(TASK_MANIFEST);
  const own = await readAny(TASK_ADDITIONS);
  const dockerfile = await readAny(DOCKERFILE);
  const { table } = readTomlTable(bytes, TASK_MANIFEST);
  const metadata = fieldsOf(table.metadata);
  const knowsAssay = own !== null || metadata.assay !== undefined;
  const additions: HarborTask["additions"] = {};
  if (!knowsAssay && !dockerfile && fieldsOf(table.environment).docker_image) additions.root = true;
  if (!knowsAssay && (await lacksNetwork(dir, found.name))) additions.grading_network = "open";

  const spec = readTaskManifest(bytes, found.slug, {
    additions: Object.keys(additions).length > 0 ? Buffer.from(stringify(additions)) : own,
    dockerfile,
    hasCompose: await has(COMPOSE_FILE),
  });
  return { ...found, spec, metadata, knowsAssay, additions };
}
