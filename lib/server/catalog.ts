import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import path from "node:path";
import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { AGENT_LIMITS, TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { slugSchema } from "@/lib/contracts/common";
import { TASK_MANIFEST } from "@/lib/contracts/task";
import { freezeFolder, type FrozenBundle } from "@/lib/formats/bundle";
import { readCatalogFolder, readManifest, type CatalogFolder } from "@/lib/formats/catalog";
import { importPrepare, PREPARE } from "@/lib/formats/checkouts/assay";
import { HOSTING } from "@/lib/formats/checkouts/hosted";
import { parseFields } from "@/lib/formats/fields";
import { readBundledTask, type BundledTask } from "@/lib/services/benchmarks/bundled-task";
import { catalogOrigins, loadCatalogBenchmark } from "@/lib/services/benchmarks/load-catalog";
import { describedVersion } from "@/lib/services/benchmarks/pin";
import { hasBundle } from "@/lib/services/bundles";
import type { Context } from "@/lib/services/context";
import { Closers } from "./closers";
import { ownPath } from "./root";

function foldersIn(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true })
    .filter((item) => item.isDirectory() && !item.name.startsWith("."))
    .map((item) => item.name)
    .sort();
}

export function openCatalogFolder(dir: string): CatalogFolder {
  const names = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile() && !item.name.startsWith("."))
    .map((item) => path.relative(dir, path.join(item.parentPath, item.name)).replaceAll(path.sep, "/"))
    .filter((name) => !name.startsWith(`${HOSTING}/`));
  return {
    path: dir,
    files: new Map(names.sort().map((name) => [name, readFileSync(path.join(dir, name))])),
  };
}

/** Tasks' data come from packages, and the readers from this version, so package.json is part of the source. */
function hashSource({ files }: CatalogFolder): string {
  const hash = createHash("sha256").update(readFileSync(ownPath("package.json")));
  for (const [name, bytes] of files) hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  return hash.digest("hex");
}

/**
 * Loads the benchmarks that come with Assay, and gives those of them that agents can run on. A folder that has not
 * changed is not built again, and one whose slug a maintainer has taken is passed over.
 */
export async function loadCatalog(ctx: Context, root = ownPath("catalog")) {
  let origins = await catalogOrigins(ctx);
  const loaded = [];
  for (const name of foldersIn(root)) {
    const folder = openCatalogFolder(path.join(root, name));
    const slug = parseFields(slugSchema, name, `The name of ${folder.path}`);
    const sourceHash = hashSource(folder);
    const origin = origins.get(slug);
    if (origin === null) continue;
    if (origin?.sourceHash !== sourceHash || !(await hasBundles(ctx, origin.taskHashes))) {
      await build(ctx, folder, slug, sourceHash);
      origins = await catalogOrigins(ctx);
    }
    const taskHashes = origins.get(slug)?.taskHashes ?? [];
    if (taskHashes.length > 0)
      loaded.push({ slug, taskHashes, submitExamples: readManifest(folder).submitExamples });
  }
  return loaded;
}

const hasBundles = async (ctx: Context, hashes: string[]) =>
  (await Promise.all(hashes.map((hash) => hasBundle(ctx, hash)))).every(Boolean);

async function build(ctx: Context, folder: CatalogFolder, slug: string, sourceHash: string): Promise<void> {
  const closers = new Closers();
  try {
    const runnable = await bundleTasks(ctx, folder, closers);
    const { described, ...read } = readCatalogFolder(folder, runnable);
    const tasks = [...runnable, ...described.map(describedVersion)];
    await loadCatalogBenchmark(ctx, { ...read, slug, sourceHash, tasks });
  } finally {
    await closers.close();
  }
}

async function bundleTasks({ blobs: { scratchDir } }: Context, folder: CatalogFolder, closers: Closers) {
  if (!foldersIn(folder.path).includes("tasks")) return [];
  const prepare = folder.files.has(PREPARE) ? await importPrepare(folder.path) : null;
  const tasks: BundledTask[] = [];
  for (const slug of foldersIn(path.join(folder.path, "tasks"))) {
    const copy = await mkdtemp(path.join(scratchDir, "task-"));
    closers.add(() => rm(copy, { recursive: true, force: true }));
    await cp(path.join(folder.path, "tasks", slug), copy, { recursive: true, verbatimSymlinks: true });
    await prepare?.(slug, copy);
    const bundle = await freezeFolder(copy, { scratchDir, limits: TASK_LIMITS, manifest: TASK_MANIFEST });
    closers.add(() => bundle.dispose());
    tasks.push(await readBundledTask(slug, bundle));
  }
  return tasks;
}

/** The caller disposes of them. */
export function freezeExampleAgents({ blobs: { scratchDir } }: Context): Promise<FrozenBundle[]> {
  const dir = ownPath("examples", "agents");
  const options = { scratchDir, limits: AGENT_LIMITS, manifest: AGENT_MANIFEST };
  return Promise.all(foldersIn(dir).map((name) => freezeFolder(path.join(dir, name), options)));
}
