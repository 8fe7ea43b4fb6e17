import { REQUIREMENT_TYPES, type RequirementType, type RubricNode } from "@/lib/scoring/rubric";

export interface Leaf {
  path: string;
  type: RequirementType;
  requirement: string;
  /** Its ancestors, and the earlier siblings of it and of each of them, in the rubric's order. It is made on demand. */
  context(): string;
}

/** The leaves of each type that the tree has, in the rubric's order. */
export function leavesByType(root: RubricNode): Leaf[][] {
  const leaves: Leaf[] = [];
  const visit = (node: RubricNode, context: () => string, depth: number) => {
    const { path, type, requirement, children } = node;
    if (children.length === 0 && type) leaves.push({ path, type, requirement, context });
    children.forEach((child, at) => {
      const earlier = () => children.slice(0, at).map((sibling) => lineOf(sibling, depth + 1));
      visit(child, () => [context(), lineOf(node, depth), ...earlier()].join(""), depth + 1);
    });
  };
  visit(root, () => "", 0);
  return REQUIREMENT_TYPES.map((type) => leaves.filter((leaf) => leaf.type === type)).filter(
    (group) => group.length > 0,
  );
}

const lineOf = ({ requirement }: RubricNode, depth: number) =>
  requirement && `${"  ".repeat(depth)}- ${requirement.replace(/\s+/g, " ")}\n`;
