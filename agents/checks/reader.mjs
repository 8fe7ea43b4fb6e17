import { isClosed, openerOf } from "./archives.mjs";
import { looseObject, packObjects, packStart } from "./git-objects.mjs";
import { TEXT_BYTES } from "./text.mjs";

const MOST_NESTING = 5;
const LOOSE = /^(.*)\/objects\/([0-9a-f]{2})\/([0-9a-f]{38}|[0-9a-f]{62})$/;
const PACKED = /^(.*)\/objects\/pack\/[^/]+$/;

/** What `open` gives before it throws. A fault in the caller's own loop is not taken for the file's. */
function* until(open, onFault) {
  try {
    yield* open();
  } catch (error) {
    onFault(error);
  }
}

/** Opens archives and git's objects, and hands on whatever they hold. */
export class Reader {
  examined = { files: 0, members: 0, objects: 0, bySize: 0 };
  /** What could be compared only as a whole. */
  unread = [];
  /** What leaves the search with no answer. */
  gaps = [];

  constructor(finds, repositories) {
    this.finds = finds;
    this.repositories = repositories;
  }

  unpacks = (head) => packStart(head) >= 0 || openerOf(head) !== undefined;

  /** A `place` is `open` if it takes no unpacking to see, and `starting` if it is in the workspace. */
  read(bytes, place, nesting = 0) {
    const { where } = place;
    if (packStart(bytes) >= 0 || LOOSE.test(where)) return this.#readGit(bytes, place, nesting);
    this.repositories.noteFile(where, bytes);
    this.finds.compare(bytes, where.includes("/.git/") ? { ...place, open: false } : place);

    const opener = openerOf(bytes);
    const isWhole = !place.cut && (opener ? nesting < MOST_NESTING : bytes.length <= TEXT_BYTES);
    if (!isWhole || isClosed(bytes)) return void this.unread.push(where);
    for (const [name, content] of until(
      () => opener?.(bytes) ?? [],
      () => this.unread.push(where),
    )) {
      this.examined.members++;
      const within = name ? `${where}!/${name.replace(/^\.\//, "")}` : where;
      this.read(content, { where: within, starting: place.starting }, nesting + 1);
    }
  }

  #readGit(bytes, { where, starting, cut }, nesting) {
    const [, looseIn, ...parts] = LOOSE.exec(where) ?? [];
    const folder = looseIn ?? PACKED.exec(where)?.[1] ?? where;
    const objects = () =>
      looseIn
        ? [{ ...looseObject(bytes), name: parts.join("") }]
        : packObjects(bytes.subarray(packStart(bytes)));
    const onFault = ({ message }) => {
      if (!starting || this.repositories.isAllowed(folder)) return void this.unread.push(where);
      this.gaps.push(
        `${where} could not be read, so its history is unknown: ${cut ? "it is too large" : message}`,
      );
    };
    for (const { type, content, name } of until(objects, onFault)) {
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
  }
}
