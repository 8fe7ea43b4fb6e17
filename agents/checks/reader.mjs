import { isClosed, openerOf } from "./archives.mjs";
import { looseObject, packObjects, packStart } from "./git-objects.mjs";
import { Repositories } from "./repositories.mjs";

const MOST_NESTING = 5;
const LOOSE = /^(.*)\/objects\/([0-9a-f]{2})\/([0-9a-f]{38}|[0-9a-f]{62})$/;
const PACKED = /^(.*)\/objects\/pack\/[^/]+$/;

/** Opens archives and git's objects, and hands on whatever they hold. */
export class Reader {
  examined = { files: 0, members: 0, objects: 0, bySize: 0 };
  repositories = new Repositories();
  /** What could be compared only as a whole. */
  unread = [];
  /** What leaves the search with no answer. */
  gaps = [];

  constructor(finds) {
    this.finds = finds;
  }

  unpacks = (head) => packStart(head) >= 0 || openerOf(head) !== undefined;

  /** A `place` is `open` if it takes no unpacking to see, and `starting` if it is in the workspace. */
  read(bytes, place, nesting = 0) {
    const { where } = place;
    if (packStart(bytes) >= 0 || LOOSE.test(where)) return this.#readGit(bytes, place, nesting);
    this.repositories.noteFile(where, bytes);
    this.finds.compare(bytes, where.includes("/.git/") ? { ...place, open: false } : place);

    const opener = openerOf(bytes);
    if (place.cut || isClosed(bytes) || (opener && nesting >= MOST_NESTING))
      return void this.unread.push(where);
    try {
      for (const [name, content] of opener?.(bytes) ?? []) {
        this.examined.members++;
        const within = name ? `${where}!/${name.replace(/^\.\//, "")}` : where;
        this.read(content, { where: within, starting: place.starting }, nesting + 1);
      }
    } catch {
      this.unread.push(where);
    }
  }

  #readGit(bytes, { where, starting }, nesting) {
    const [, looseIn, ...name] = LOOSE.exec(where) ?? [];
    const folder = looseIn ?? PACKED.exec(where)?.[1] ?? where;
    try {
      const objects = looseIn
        ? [{ ...looseObject(bytes), name: name.join("") }]
        : packObjects(bytes.subarray(packStart(bytes)));
      for (const { type, content, name } of objects) {
        this.examined.objects++;
        if (type === "commit") this.repositories.noteCommit(folder, name, content);
        const place = {
          where: `git's ${type} ${name.slice(0, 12)} in ${folder}`,
          starting,
          prose: type !== "blob",
        };
        if (type === "blob" && nesting < MOST_NESTING) this.read(content, place, nesting + 1);
        else if (type !== "tree") this.finds.compare(content, place);
      }
    } catch (error) {
      if (starting) this.gaps.push(`${where} could not be read, so its history is unknown: ${error.message}`);
      else this.unread.push(where);
    }
  }
}
