import { Refusal } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { isAbsolute } from "./paths";
import type { FileItem, FolderItem, LinkItem, Naming } from "./types";

interface Folder<File> {
  kind: "folder";
  children: Map<string, Node<File>>;
}

type Node<File> = Folder<File> | File | LinkItem;

/** Linux gives up after as many. */
const MAX_LINK_HOPS = 40;
/** Keeps the cost of checking a bundle of tangled links in proportion to its size. */
const MAX_LINK_STEPS = 512;

/** A bundle's paths, held in memory so that conflicts and links are judged before the disk is touched. */
export class BundleTree<File extends FileItem> {
  private readonly root: Folder<File> = { kind: "folder", children: new Map() };
  private readonly links: LinkItem[] = [];

  constructor(private readonly naming?: Naming) {}

  static of<File extends FileItem>(
    items: readonly (File | LinkItem | FolderItem)[],
    naming?: Naming,
  ): BundleTree<File> {
    const tree = new BundleTree<File>(naming);
    for (const item of items) tree.add(item);
    return tree;
  }

  /** Returns the folders that this path is the first to need, outermost first. */
  add(item: File | LinkItem | FolderItem): string[] {
    const names = item.path.split("/");
    const created: string[] = [];
    let folder = this.root;
    for (const [index, name] of names.entries()) {
      let node = folder.children.get(name);
      if (index === names.length - 1 && item.kind !== "folder") {
        if (node) throw node.kind === "folder" ? bothKinds(item, `${item.path}/`) : duplicate(item.path);
        folder.children.set(name, item);
        if (item.kind === "link") this.links.push(item);
        break;
      }
      if (!node) {
        node = { kind: "folder", children: new Map() };
        folder.children.set(name, node);
        created.push(names.slice(0, index + 1).join("/"));
      }
      if (node.kind !== "folder") throw bothKinds(node, item.path);
      folder = node;
    }
    return created;
  }

  /** The file that a path names, through any links. */
  fileAt(path: string): File | null {
    const found = this.resolve(path);
    return typeof found === "object" && found.kind === "file" ? found : null;
  }

  linkProblem(link: LinkItem): "outside" | "loop" | null {
    const found = this.resolve(link.path);
    return found === "outside" || found === "loop" ? found : null;
  }

  checkLinks(): void {
    for (const link of this.links) {
      const problem = this.linkProblem(link);
      if (!problem) continue;
      const where = problem === "outside" ? "outside the folder" : "round a loop, or through too many links";
      throw new Refusal(
        "invalid",
        `The link ${quote(link.path)} points to ${quote(link.target)}, which leads ${where}. Replace it with a copy of the file, or remove it.`,
      );
    }
  }

  /** Walks as the kernel would: ".." after a link leaves the link's target, not the folder that holds the link. */
  private resolve(path: string): Node<File> | "missing" | "outside" | "loop" {
    const trail: (Node<File> | undefined)[] = [this.root];
    const ahead = path.split("/").reverse();
    let hops = 0;
    let steps = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === "" || name === ".") continue;
      if (name === "..") {
        if (trail.length === 1) return "outside";
        trail.pop();
        continue;
      }
      const here = trail.at(-1);
      const next = here?.kind === "folder" ? here.children.get(name) : undefined;
      if (next?.kind !== "link") {
        // A name that is missing now may be made later, so what follows it must stay inside too.
        trail.push(next);
        continue;
      }
      if (isAbsolute(next.target, this.naming)) return "outside";
      const names = next.target.split(/[/\\]/);
      // Windows reads a backslash as a separator and Linux does not, so the two would end in different places.
      if (next.target.includes("\\") && names.includes("..")) return "outside";
      steps += names.length;
      if (++hops > MAX_LINK_HOPS || steps > MAX_LINK_STEPS) return "loop";
      ahead.push(...next.target.split("/").reverse());
    }
    return trail.at(-1) ?? "missing";
  }
}

const duplicate = (path: string) =>
  new Refusal("invalid", `The path ${quote(path)} appears twice. Keep one, and make the archive afresh.`);

function bothKinds(item: FileItem | LinkItem, folderPath: string): Refusal {
  return new Refusal(
    "invalid",
    item.kind === "link"
      ? `${quote(folderPath)} would be written through the link ${quote(item.path)}. Replace the link with a real folder.`
      : `${quote(item.path)} is both a file and a folder. Rename one of them.`,
  );
}
