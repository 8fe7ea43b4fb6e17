import { lineId } from "./wording";

/** As much of an HTML syntax tree as is used here. */
interface Node {
  type: string;
  tagName?: string;
  properties?: Record<string, unknown>;
  position?: { start: { line: number }; end: { line: number } } | undefined;
  children?: Node[];
}

const HOLDS_TEXT = /^(p|li|pre|td|th|h[1-6])$/;

/** A rehype plugin. It gives each of these lines of the source an anchor, in the innermost block that shows it. */
export const lineAnchors = (lines: readonly number[]) => () => (tree: Node) => {
  for (const line of new Set(lines)) {
    const covers = ({ position }: Node) =>
      position && position.start.line <= line && line <= position.end.line;
    let holder: Node | undefined;
    for (let node: Node | undefined = tree; node; node = node.children?.find(covers))
      if (HOLDS_TEXT.test(node.tagName ?? "")) holder = node;
    const properties = { id: lineId(line), dataAnchor: "" };
    holder?.children?.unshift({ type: "element", tagName: "span", properties, children: [] });
  }
};
