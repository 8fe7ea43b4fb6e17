import { eq } from "drizzle-orm";
import { TASK_MANIFEST } from "@/lib/contracts/task";
import { bundles, taskUploads } from "@/lib/db";
import { readWhole } from "@/lib/formats/bundle/spool";
import { readHarborKeys } from "@/lib/formats/harbor-keys";
import { readTomlTable } from "@/lib/formats/toml";
import type { TaskVersion } from "../benchmarks/pin";
import type { Context } from "../context";
import { folderAt, leafAt, pathNames, type StoredFolder, type StoredLeaf } from "../workspaces/tree";
import { classify, type Classified, type TaskContent } from "./classify";

export type Version = Pick<TaskVersion, "slug" | "hash" | "runnable" | "spec">;

/** Where a path leads. A bundle's links end inside it, after a few steps. */
function follow(root: StoredFolder, names: string[]): string[] {
  return names.reduce<string[]>((real, name) => {
    if (name === "." || name === "..") return name === "." ? real : real.slice(0, -1);
    const leaf = folderAt(root, real)?.leaves.get(name);
    return leaf?.kind === "link" ? follow(root, [...real, ...pathNames(leaf.target)]) : [...real, name];
  }, []);
}

const leafBehind = (root: StoredFolder, path: string) =>
  leafAt(root, follow(root, pathNames(path)).join("/"));

const markOf = (leaf: StoredLeaf | undefined) =>
  leaf?.kind === "link" ? `link ${leaf.target}` : leaf && `${leaf.executable} ${leaf.digest}`;

function* filesIn(
  root: StoredFolder,
  { folders, leaves }: StoredFolder,
  prefix: string,
): Generator<[string, string]> {
  for (const [name, leaf] of leaves) {
    const behind = leaf.kind === "link" ? ` ${markOf(leafBehind(root, prefix + name))}` : "";
    yield [prefix + name, markOf(leaf) + behind];
  }
  for (const [name, folder] of folders) {
    if (folder.folders.size + folder.leaves.size === 0) yield [`${prefix}${name}/`, "folder"];
    yield* filesIn(root, folder, `${prefix}${name}/`);
  }
}

/** A runner reads through links, so a README that is also the instruction has changed under both names. */
function filesOf(root: StoredFolder): Map<string, string> {
  const linked = ["environment", "install", "tests"].flatMap((name) => {
    const folder = root.leaves.has(name) && folderAt(root, follow(root, [name]));
    return folder ? [...filesIn(root, folder, `${name}/`)] : [];
  });
  return new Map([...filesIn(root, root, ""), ...linked]);
}

async function archiveOf({ db, blobs }: Context, hash: string) {
  const stored = await db.select().from(bundles).where(eq(bundles.hash, hash));
  const uploaded = await db.select().from(taskUploads).where(eq(taskUploads.hash, hash));
  for (const { blob, archiveBytes } of [...stored, ...uploaded])
    if (await blobs.has(blob)) return { blob, archiveBytes };
  return null;
}

/** Null if the portal has lost its files. */
async function contentOf(ctx: Context, { hash, spec }: Version): Promise<TaskContent | null> {
  const bundle = await archiveOf(ctx, hash);
  if (!bundle) return null;
  const opened = await ctx.caches.archives.borrow(ctx.blobs, { ...bundle, kind: "task" });
  try {
    const manifest = leafBehind(opened.root, TASK_MANIFEST);
    if (manifest?.kind !== "file") return null;
    const bytes = await readWhole(opened.contents, manifest.offset, manifest.bytes);
    const { variables } = readHarborKeys(readTomlTable(bytes, TASK_MANIFEST).table);
    return { spec, variables, files: filesOf(opened.root) };
  } finally {
    opened.giveBack();
  }
}

export async function compareVersions(ctx: Context, before: Version, after: Version): Promise<Classified> {
  if (!before.runnable)
    return { least: "rescore", reasons: ["It was only described, so no run was made on it here."] };
  const [was, is] = [await contentOf(ctx, before), await contentOf(ctx, after)];
  if (was && is) return classify(was, is);
  return {
    least: "rerun",
    reasons: ["The portal lacks the files of one version, so it cannot tell what changed."],
  };
}
