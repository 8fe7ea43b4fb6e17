import { createHash } from "node:crypto";
import { chmod, mkdir, open, rm, symlink, utimes } from "node:fs/promises";
import { join } from "node:path";
import type { BundleLimits } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import type { BundleKind } from "@/lib/contracts/protocol";
import { BundleQuota, checkArchiveBytes, maxTarBytes } from "./budget";
import { metered, peek } from "./chunks";
import { contentHash } from "./content-hash";
import { fileMode, HEAD_BYTES } from "./file-mode";
import { gitFolders } from "./git-folders";
import { gunzip } from "./gunzip";
import { checkPath, linkTarget, relativePath, specialFile } from "./paths";
import { readTar } from "./read-tar";
import { BundleTree } from "./tree";
import type { ArchiveEntry, Chunks, FileItem, LinkItem } from "./types";

const FOLDER_MODE = 0o755;

/** An agent can date a file at any time at all, and setting one far past this fails. */
const LATEST_SEC = 2 ** 33;

interface Expected {
  kind: BundleKind;
  hash: string;
  limits: BundleLimits;
}

/**
 * Unpacks a canonical archive into a new or empty folder, and takes back what it wrote if it fails.
 *
 * Whatever was frozen under some limits must unpack under them, so the two that depend on compression are
 * not applied. The limit on unpacked bytes still is.
 */
export async function unpackBundle(source: Chunks, destination: string, expected: Expected): Promise<void> {
  const { limits } = expected;
  const archive = metered(source, (total) => checkArchiveBytes(total, maxTarBytes(limits)));
  const { all, release } = await peek(archive, 1);
  const created: string[] = [];
  try {
    if (await mkdir(destination, { recursive: true })) created.push(destination);
    await chmod(destination, FOLDER_MODE);
    await writeEntries(readTar(gunzip(all), limits), destination, expected, (path) => {
      if (!path.includes("/")) created.push(join(destination, path));
    });
  } catch (error) {
    for (const path of created) await rm(path, { recursive: true, force: true });
    throw error;
  } finally {
    release();
  }
}

async function writeEntries(
  entries: AsyncIterable<ArchiveEntry>,
  destination: string,
  { kind, hash, limits }: Expected,
  onCreated: (path: string) => void,
): Promise<void> {
  const budget = new BundleQuota(limits);
  const naming = kind === "workspace" ? "exact" : "portable";
  const tree = new BundleTree<FileItem>(naming);
  const times = new Map<string, number>();
  const files: FileItem[] = [];
  const links: LinkItem[] = [];

  // Nothing is opened or entered unless it was made here, so what the destination held cannot redirect a write.
  async function makeFolders(paths: string[]): Promise<void> {
    for (const path of paths) {
      budget.addFolder(path);
      await mkdir(join(destination, path));
      onCreated(path);
      await chmod(join(destination, path), FOLDER_MODE);
    }
  }

  async function writeContent(
    path: string,
    { content, mode }: { content: Chunks; mode?: number },
  ): Promise<string> {
    const digest = createHash("sha256");
    const handle = await open(join(destination, path), "wx", 0o600);
    onCreated(path);
    try {
      let head = Buffer.alloc(0);
      for await (const chunk of content) {
        if (head.length < HEAD_BYTES)
          head = Buffer.concat([head, chunk.subarray(0, HEAD_BYTES - head.length)]);
        digest.update(chunk);
        await handle.writeFile(chunk);
      }
      await handle.chmod(fileMode(kind, { path, head, mode }));
    } finally {
      await handle.close();
    }
    return digest.digest("hex");
  }

  for await (const entry of entries) {
    const path = relativePath(entry.name, naming);
    budget.addEntry(path);
    checkPath(path, limits, naming);
    if (kind === "workspace" && entry.modifiedSec !== undefined) times.set(path, entry.modifiedSec);
    if (entry.kind === "file") {
      budget.addFile(path, entry.bytes);
      const file: FileItem = { kind: "file", path, bytes: entry.bytes, sha256: "" };
      await makeFolders(tree.add(file));
      file.sha256 = await writeContent(path, entry);
      files.push(file);
    } else if (entry.kind === "link") {
      budget.addFile(path, 0);
      const link: LinkItem = { kind: "link", path, target: linkTarget(path, entry.target, limits, naming) };
      await makeFolders(tree.add(link));
      links.push(link);
    } else if (entry.kind === "folder") {
      await makeFolders(tree.add({ kind: "folder", path }));
    } else {
      throw specialFile(path, entry.kind === "special" ? entry.what : "a hard link");
    }
  }

  tree.checkLinks();
  const actual = contentHash([...files, ...links]);
  if (actual !== hash) {
    throw new Refusal(
      "invalid",
      `The bundle's content hash is ${actual}, not the expected ${hash}. It was altered, or it is another bundle; fetch it again.`,
    );
  }
  if (kind !== "workspace") {
    for (const path of gitFolders([...files, ...links].map((item) => item.path))) {
      await makeFolders(tree.add({ kind: "folder", path }));
    }
  }
  // Links come last, so that no file is ever written through one.
  for (const { path, target } of links) {
    await symlink(target, join(destination, path));
    onCreated(path);
  }
  // Making anything in a folder changes its time.
  for (const [path, given] of times) {
    const seconds = Math.min(Math.max(given || 0, 0), LATEST_SEC);
    await utimes(join(destination, path), seconds, seconds);
  }
}
