import { constants } from "node:fs";
import { lstat, open, readdir, realpath } from "node:fs/promises";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { hasCode, isRefusal } from "@/lib/contracts/errors";
import { isWithin } from "@/lib/formats/paths";
import { decodeText } from "@/lib/formats/text";

const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "EACCES", "ERR_INVALID_ARG_VALUE"];

export interface FolderChild {
  /** Its path in the folder, with slashes. */
  name: string;
  isFolder: boolean;
  bytes: number;
}

function orNull(error: unknown): null {
  if (hasCode(error, ...ABSENT)) return null;
  throw error;
}

/**
 * The plain files and folders of a folder that an agent has written, and in which nothing runs any more. Whatever
 * lies outside it, by any path or link, is not there.
 */
export class AgentFolder {
  private constructor(private readonly root: string) {}

  static async of(dir: string): Promise<AgentFolder> {
    return new AgentFolder(await realpath(dir));
  }

  /** Its `name` is where the links on the way lead. */
  async find(name: string): Promise<FolderChild | null> {
    const real = await realpath(path.join(this.root, name)).catch(orNull);
    if (real === null || !isWithin(real, this.root)) return null;
    return this.itemAt(path.relative(this.root, real));
  }

  /** The first bytes of a file. */
  async read(name: string, maxBytes: number): Promise<Buffer | null> {
    const item = await this.find(name);
    if (!item || item.isFolder) return null;
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    const handle = await open(path.join(this.root, item.name), flags).catch(orNull);
    return handle && buffer(handle.createReadStream({ end: maxBytes - 1 }));
  }

  /** The beginning of a text file. Null if there is no such file, or it is not text. */
  async readText(name: string, maxBytes: number): Promise<string | null> {
    const bytes = await this.read(name, maxBytes);
    if (!bytes) return null;
    try {
      // A cut within a letter would have all the rest read as another encoding.
      const whole = bytes.length < maxBytes ? bytes : Buffer.from(bytes.toString());
      return decodeText(whole, name).text;
    } catch (error) {
      if (isRefusal(error)) return null;
      throw error;
    }
  }

  /** What lies below a folder that `find` gave, shallowest first. Links are left out. */
  async *walk(
    from: FolderChild,
    enters: (folder: FolderChild) => boolean = () => true,
  ): AsyncGenerator<FolderChild> {
    const folders = [from.name];
    for (const folder of folders) {
      const names = await readdir(path.join(this.root, folder)).catch(orNull);
      for (const name of names?.sort() ?? []) {
        const item = await this.itemAt(path.posix.join(folder, name));
        if (!item) continue;
        if (item.isFolder && enters(item)) folders.push(item.name);
        yield item;
      }
    }
  }

  private async itemAt(name: string): Promise<FolderChild | null> {
    const stats = await lstat(path.join(this.root, name)).catch(orNull);
    if (!stats?.isFile() && !stats?.isDirectory()) return null;
    return { name, isFolder: stats.isDirectory(), bytes: stats.size };
  }
}
