import { matcherOf } from "./globs.mjs";

const REF_FILE = /^(.*?)\/(HEAD|packed-refs|refs\/.+)$/;

/** The commits and branches of each git folder, to find work that lies beside or ahead of what is checked out. */
export class Repositories {
  #byFolder = new Map();
  #workspace;
  #isVisible;

  constructor(workspace, visible) {
    this.#workspace = workspace;
    this.#isVisible = matcherOf(visible);
  }

  /** Only the workspace's must have a plain history: the tools of an image are often clones, with branches. */
  isAllowed(folder) {
    const within = folder.startsWith(`${this.#workspace}/`);
    return !within || this.#isVisible(`environment${folder.slice(this.#workspace.length)}`);
  }

  #at(folder) {
    if (!this.#byFolder.has(folder)) this.#byFolder.set(folder, { commits: new Map(), refs: new Map() });
    return this.#byFolder.get(folder);
  }

  noteCommit(folder, name, content) {
    const [head] = content.toString("latin1").split("\n\n", 1);
    const parents = [...head.matchAll(/^parent (\w+)/gm)].map(([, parent]) => parent);
    this.#at(folder).commits.set(name, { tree: /^tree (\w+)/.exec(head)?.[1], parents });
  }

  noteFile(path, bytes) {
    const [, folder, name] = REF_FILE.exec(path) ?? [];
    if (!name) return;
    const { refs } = this.#at(folder);
    if (name !== "packed-refs") return void refs.set(name, bytes.toString("utf8", 0, 1000).trim());
    for (const [, commit, ref] of bytes.toString().matchAll(/^(\w+) (refs\/.+)$/gm))
      if (!refs.has(ref)) refs.set(ref, commit);
  }

  strays() {
    const strays = [];
    for (const [folder, { commits, refs }] of this.#byFolder) {
      if (this.isAllowed(folder)) continue;
      const head = refs.get("HEAD") ?? "";
      const past = new Set([head.startsWith("ref: ") ? refs.get(head.slice(5)) : head]);
      for (const name of past) for (const parent of commits.get(name)?.parents ?? []) past.add(parent);
      // A commit that was only reworded holds nothing new.
      const trees = new Set([...past].map((name) => commits.get(name)?.tree));
      const beside = new Set([...commits].filter(([, { tree }]) => !trees.has(tree)).map(([name]) => name));
      const names = [...refs].filter(([, commit]) => beside.has(commit)).map(([ref]) => ref);
      if (beside.size > 0) strays.push({ repository: folder, commits: beside.size, refs: names.slice(0, 5) });
    }
    return strays;
  }
}
