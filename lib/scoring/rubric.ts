export const REQUIREMENT_TYPES = ["Code Development", "Code Execution", "Result Analysis"] as const;
export type RequirementType = (typeof REQUIREMENT_TYPES)[number];

export interface RubricNode {
  /** Its place among its siblings at each level, from 1, such as "2.1.4". Ids repeat, so they key nothing. */
  path: string;
  id: string | null;
  /** What it requires, in its authors' words. */
  requirement: string;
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
function pruneRubric(node: RubricNode, type: RequirementType): RubricNode | null {
  if (node.children.length === 0) return node.type === type ? node : null;
  const children = node.children.flatMap((child) => pruneRubric(child, type) ?? []);
  return children.length === 0 ? null : { ...node, children };
}

/** The part of a rubric that counts: all of it, or Code-Dev's. Paths stay those of the whole. */
export const countedPart = (root: RubricNode, codeOnly: boolean): RubricNode | null =>
  codeOnly ? pruneRubric(root, "Code Development") : root;

/** A copy in which each leaf has the grade that is given for its path, or none. */
export function withGrades(
  node: RubricNode,
  gradeOf: (path: string) => 0 | 1 | null | undefined,
): RubricNode {
  return node.children.length === 0
    ? { ...node, grade: gradeOf(node.path) ?? null }
    : { ...node, children: node.children.map((child) => withGrades(child, gradeOf)) };
}

function scoreNode(node: RubricNode, record?: (path: string, score: RubricScore) => void): RubricScore {
  const leaves = { total: 0, passed: 0, failed: 0, ungraded: 0 };
  let [low, high, weight] = [0, 0, 0];
  if (node.children.length === 0) {
    [low, high, weight] = [node.grade ?? 0, node.grade ?? 1, 1];
    leaves.total = 1;
    leaves[node.grade === null ? "ungraded" : node.grade ? "passed" : "failed"] = 1;
  }
  for (const child of node.children) {
    const part = scoreNode(child, record);
    low += child.weight * part.low;
    high += child.weight * part.high;
    weight += child.weight;
    for (const count of ["total", "passed", "failed", "ungraded"] as const)
      leaves[count] += part.leaves[count];
  }
  [low, high] = weight === 0 ? [0, 0] : [low / weight, high / weight];
  const score = { score: low === high ? low : null, low, high, leaves };
  record?.(node.path, score);
  return score;
}

export const scoreRubric = (root: RubricNode): RubricScore => scoreNode(root);

/** Every node's score or range, by its path. The root's path is "". */
export function scoreNodes(root: RubricNode): Map<string, RubricScore> {
  const scores = new Map<string, RubricScore>();
  scoreNode(root, (path, score) => scores.set(path, score));
  return scores;
}

/** Each type's score on the tree pruned to that type, as Code-Dev is. They do not add up to the whole. */
export function scoreByType(root: RubricNode): (RubricScore & { type: RequirementType })[] {
  return REQUIREMENT_TYPES.flatMap((type) => {
    const pruned = pruneRubric(root, type);
    return pruned ? [{ type, ...scoreRubric(pruned) }] : [];
  });
}

/** Such as "code-development". */
export const measureOfType = (type: RequirementType) => type.toLowerCase().replace(" ", "-");

/** A grade's measures: the score of each type that has one. */
export function rubricMeasures(root: RubricNode): Record<string, number> {
  return Object.fromEntries(
    scoreByType(root).flatMap(({ type, score }) => (score === null ? [] : [[measureOfType(type), score]])),
  );
}
