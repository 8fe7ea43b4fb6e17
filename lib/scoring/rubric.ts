export const REQUIREMENT_TYPES = ["Code Development", "Code Execution", "Result Analysis"] as const;
export type RequirementType = (typeof REQUIREMENT_TYPES)[number];

export interface RubricNode {
  /** Its place among its siblings at each level, from 1, such as "2.1.4". Ids repeat, so they key nothing. */
  path: string;
  id: string | null;
  weight: number;
  children: RubricNode[];
  /** These two count on a leaf only. A null grade is no valid grade. */
  type: RequirementType | null;
  grade: 0 | 1 | null;
}

export interface RubricScore {
  /** Null while a leaf that carries weight has no valid grade. */
  score: number | null;
  /** The score if every such leaf fails, and if every one passes. */
  low: number;
  high: number;
  leaves: { total: number; passed: number; failed: number; ungraded: number };
}

export const leavesOf = (node: RubricNode): RubricNode[] =>
  node.children.length === 0 ? [node] : node.children.flatMap(leavesOf);

/** Keeps the leaves of one type and drops the parents that this empties. Null if nothing is left. */
export function pruneRubric(node: RubricNode, type: RequirementType): RubricNode | null {
  if (node.children.length === 0) return node.type === type ? node : null;
  const children = node.children.flatMap((child) => pruneRubric(child, type) ?? []);
  return children.length === 0 ? null : { ...node, children };
}

function weightedMean(node: RubricNode, ungraded: 0 | 1): number {
  if (node.children.length === 0) return node.grade ?? ungraded;
  let [sum, weight] = [0, 0];
  for (const child of node.children) {
    sum += child.weight * weightedMean(child, ungraded);
    weight += child.weight;
  }
  return weight === 0 ? 0 : sum / weight;
}

export function scoreRubric(root: RubricNode): RubricScore {
  const [low, high] = [weightedMean(root, 0), weightedMean(root, 1)];
  const grades = leavesOf(root).map(({ grade }) => grade);
  const count = (wanted: RubricNode["grade"]) => grades.filter((grade) => grade === wanted).length;
  return {
    score: low === high ? low : null,
    low,
    high,
    leaves: { total: grades.length, passed: count(1), failed: count(0), ungraded: count(null) },
  };
}

/** Each type's score on the tree pruned to that type, as Code-Dev is. They do not add up to the whole. */
export function scoreByType(root: RubricNode): (RubricScore & { type: RequirementType })[] {
  return REQUIREMENT_TYPES.flatMap((type) => {
    const pruned = pruneRubric(root, type);
    return pruned ? [{ type, ...scoreRubric(pruned) }] : [];
  });
}
