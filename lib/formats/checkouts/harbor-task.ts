import path from "node:path";
import { TASK_ADDITIONS, TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import { DOCKERFILE } from "../dockerfile";
import { readHarborKeys } from "../harbor-keys";
import { fieldsOf } from "../json";
import { COMPOSE_FILE } from "../task-environment";
import { readTaskManifest } from "../task-manifest";
import { MAX_TOML_BYTES, readTomlTable } from "../toml";
import { existsIn, readFrom } from "./files";

const DOWNLOADS =
  /\b(?:(?:apt|apt-get|apk|dnf|yum|pip[\d.]*|conda|npm|cargo|go|uv)\b[^\n#|;&]{0,80}? (?:install|update|add|sync|ci)|curl|wget|uvx|npx|git clone)\b/;

export interface Found {
  slug: string;
  /** Its folder, within the checkout. */
  name: string;
}

export interface HarborTask extends Found {
  spec: TaskSpec;
  metadata: Record<string, unknown>;
  /** Its authors have given it settings for Assay, so none are added. */
  knowsAssay: boolean;
  /** What it needs in an assay.toml to run here as it does under Harbor. */
  additions: { grading_network?: "open" };
}

const downloads = (script: string) =>
  script.split("\n").some((line) => !line.trimStart().startsWith("#") && DOWNLOADS.test(line));

export async function readHarborTask(dir: string, found: Found): Promise<HarborTask> {
  const has = (file: string) => existsIn(dir, path.posix.join(found.name, file));
  const read = (file: string) => readFrom(dir, path.posix.join(found.name, file), MAX_TOML_BYTES);
  const readAny = async (file: string) => ((await has(file)) ? read(file) : null);

  const bytes = await read(TASK_MANIFEST);
  const additions = await readAny(TASK_ADDITIONS);
  const beside = { additions, dockerfile: await readAny(DOCKERFILE), hasCompose: await has(COMPOSE_FILE) };
  const spec = readTaskManifest(bytes, found.slug, beside);
  const { table } = readTomlTable(bytes, TASK_MANIFEST);
  const metadata = fieldsOf(table.metadata);
  const knowsAssay = additions !== null || metadata.assay !== undefined;

  // Harbor leaves the internet open unless a task says otherwise, and many a test.sh fetches its own tools.
  const { baseline, verifier } = readHarborKeys(table).networks;
  const script = knowsAssay || (verifier ?? baseline) ? null : await readAny("tests/test.sh");
  const needsNetwork = script !== null && downloads(Buffer.from(script).toString());
  return { ...found, spec, metadata, knowsAssay, additions: needsNetwork ? { grading_network: "open" } : {} };
}
