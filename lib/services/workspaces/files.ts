import { Readable } from "node:stream";
import type { FileSet, FileView, FolderView } from "@/lib/contracts/api/run-files";
import type { Paging } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { readRange } from "@/lib/formats/bundle/spool";
import { quote } from "@/lib/formats/wording";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { downloadName, openOwnRun } from "../runs/access";
import { NO_TEXT, readExcerpt, type FileEnd } from "./excerpt";
import { borrow, explainLoss, locate } from "./locate";
import { describeStored, folderAt, leafAt, pathNames, noSuch, pageOfFolder } from "./tree";

interface Place {
  of: FileSet;
  path: string;
}

async function openFiles(ctx: Context, actor: Actor, id: string, set: FileSet) {
  return borrow(ctx, await locate(ctx, await openOwnRun(ctx, actor, id), set));
}

export async function listFiles(
  ctx: Context,
  actor: Actor,
  id: string,
  query: Place & Paging,
): Promise<FolderView> {
  const { root, giveBack } = await openFiles(ctx, actor, id, query.of);
  giveBack();
  const folder = folderAt(root, pathNames(query.path));
  if (!folder) throw noSuch("folder", query.path);
  return { ...folder.totals, ...pageOfFolder(folder, query, describeStored) };
}

export async function readFile(
  ctx: Context,
  actor: Actor,
  id: string,
  { of, path, part }: Place & { part: FileEnd },
): Promise<FileView> {
  const { root, contents, giveBack } = await openFiles(ctx, actor, id, of);
  try {
    const stored = leafAt(root, path);
    if (!stored) throw noSuch("file", path);
    const excerpt = stored.kind === "file" ? await readExcerpt(contents, stored, part) : NO_TEXT;
    return { path, ...describeStored(stored), ...excerpt };
  } finally {
    giveBack();
  }
}

export async function downloadFile(ctx: Context, actor: Actor, id: string, { of, path }: Place) {
  const { root, contents, giveBack } = await openFiles(ctx, actor, id, of);
  const stored = leafAt(root, path);
  if (stored?.kind !== "file") {
    giveBack();
    if (!stored) throw noSuch("file", path);
    throw new Refusal(
      "invalid",
      `${quote(path)} is a link. Download what it points to: ${quote(stored.target)}.`,
    );
  }
  const { offset, bytes } = stored;
  const stream = Readable.from(readRange(contents, offset, bytes), { objectMode: false });
  return { name: pathNames(path).at(-1)!, bytes, stream: stream.once("close", giveBack) };
}

export async function downloadArchive(ctx: Context, actor: Actor, id: string, set: FileSet) {
  const opened = await openOwnRun(ctx, actor, id);
  const { blob, archiveBytes } = await locate(ctx, opened, set);
  const stream = await ctx.blobs.get(blob).catch(explainLoss);
  return { name: downloadName(opened, `-${set}.tar.gz`), bytes: archiveBytes, stream };
}
