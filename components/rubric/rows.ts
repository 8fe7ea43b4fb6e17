import type { NodeView } from "@/lib/contracts/api/run-rubrics";

type Leaf = NonNullable<NodeView["leaf"]>;

export const SHOWS = {
  failed: { name: "Not met", has: ({ grade }: Leaf) => grade === 0 },
  passed: { name: "Met", has: ({ grade }: Leaf) => grade === 1 },
  ungraded: { name: "No grade", has: ({ grade }: Leaf) => grade === null },
  overridden: { name: "Overridden", has: ({ overridden }: Leaf) => overridden },
};

/** As the address has them. An empty one lets every leaf pass. */
export interface Filters {
  show: string;
  type: string;
  q: string;
}

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf(".")));

/** From the top down. */
export function ancestorsOf(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [...ancestorsOf(parent), parent] : [];
}

/** The leaves that pass, with their ancestors. Each word must be in a leaf's requirement or in one above it. */
export function filterNodes(nodes: NodeView[], { show, type, q }: Filters): NodeView[] {
  const shown = Object.entries(SHOWS).find(([key]) => key === show)?.[1];
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  if (!shown && !type && words.length === 0) return nodes;
  const unfound = new Map([["", words]]);
  const kept = new Set<string>();
  for (const { path, requirement, leaf } of nodes) {
    const text = requirement?.toLowerCase() ?? "";
    const left = unfound.get(parentOf(path))!.filter((word) => word !== path && !text.includes(word));
    unfound.set(path, left);
    if (!leaf || left.length > 0 || (type && leaf.type !== type) || shown?.has(leaf) === false) continue;
    for (let up = path; up && !kept.has(up); up = parentOf(up)) kept.add(up);
  }
  return nodes.filter(({ path }) => kept.has(path));
}

export interface VisibleNode {
  node: NodeView;
  level: number;
  /** Null for a leaf. */
  open: boolean | null;
  /** Its place among its siblings, and their number. Most of them are not in the page for a screen reader to count. */
  place: number;
  siblings: { count: number };
}

export function treeRows(nodes: NodeView[], isOpen: (path: string) => boolean): VisibleNode[] {
  const opened = new Map([["", { count: 0, level: 1 }]]);
  return nodes.flatMap((node) => {
    const siblings = opened.get(parentOf(node.path));
    if (!siblings) return [];
    const open = node.leaf ? null : isOpen(node.path);
    if (open) opened.set(node.path, { count: 0, level: siblings.level + 1 });
    return { node, level: siblings.level, open, place: ++siblings.count, siblings };
  });
}

export type KeyMove = { to: number } | { open: boolean } | "choose";

const PAGE_ROWS = 10;

/** What a key does in a tree, as the ARIA Authoring Practices lay it down. Null for one that does nothing. */
export function moveFor(key: string, rows: VisibleNode[], at: number): KeyMove | null {
  const { node, open } = rows[at]!;
  const to = (index: number) => ({ to: Math.min(Math.max(index, 0), rows.length - 1) });
  switch (key) {
    case "ArrowDown":
      return to(at + 1);
    case "ArrowUp":
      return to(at - 1);
    case "PageDown":
      return to(at + PAGE_ROWS);
    case "PageUp":
      return to(at - PAGE_ROWS);
    case "Home":
      return to(0);
    case "End":
      return to(Infinity);
    case "ArrowRight":
      return open === false ? { open: true } : to(open ? at + 1 : at);
    case "ArrowLeft": {
      const parent = rows.findIndex((row) => row.node.path === parentOf(node.path));
      return open ? { open: false } : to(parent < 0 ? at : parent);
    }
    default:
      return key === "Enter" || key === " " ? "choose" : null;
  }
}
