import type { RubricReport } from "@/lib/contracts/api/rubrics";
import { Refusal } from "@/lib/contracts/errors";
import type { LeafFinding } from "@/lib/contracts/graders/rubric";
import {
  countedPart,
  leavesOf,
  REQUIREMENT_TYPES,
  type RubricNode,
  scoreByType,
  scoreNodes,
  scoreRubric,
} from "@/lib/scoring/rubric";
import { fieldsOf, isFields, listOf, nameOf, numberOf, parseJson, type Fields } from "./json";
import { decodeText } from "./text";
import { formatBytes, formatCount, printable, quote, quoteAll } from "./wording";

// PaperBench's largest rubric has about 2,500 nodes, and its deepest has 10 levels.
export const MAX_RUBRIC_NODES = 50_000;
export const MAX_RUBRIC_DEPTH = 50;
export const MAX_RUBRIC_BYTES = 32 * 1024 * 1024;
const MAX_REQUIREMENT_CHARS = 10_000;
const MAX_WEIGHT = 1e9;
const MAX_LISTED = 100;

/** Where PaperBench's own outputs keep the tree, from the outside in. */
const WRAPPERS = ["paperbench_result", "judge_output", "grader_output", "graded_task_tree"];
/** PaperBench's type for a part of the tree that was graded as one leaf. */
const NO_TYPE = "subtree";

/** Scores a graded tree from its leaves. `name` is what messages call it. */
export function reportOnRubric(value: unknown, name: string, codeDev: boolean): RubricReport {
  const root = countedPart(readGradedTree(value, name), codeDev);
  if (!root) {
    throw new Refusal("invalid", `${name} has no "Code Development" leaf, so it has no Code-Dev score.`);
  }
  const ungraded = leavesOf(root).filter(({ grade }) => grade === null);
  return {
    ...scoreRubric(root),
    codeDev,
    stated: codeDev ? null : numberOf(unwrap(value).score),
    types: scoreByType(root),
    ungraded: ungraded.slice(0, MAX_LISTED).map(({ path, id }) => ({ path, id })),
  };
}

const unwrap = (value: unknown) =>
  WRAPPERS.reduce((outer, key) => fieldsOf(outer[key] ?? outer), fieldsOf(value));

/** A tree with its leaves' grades, bare or inside one of PaperBench's outputs. */
export const readGradedTree = (value: unknown, name: string): RubricNode =>
  readTree(unwrap(value), name, true);

/** A rubric that is to be judged: every leaf has a requirement and a type. Any grades in it are left out. */
export function readRubric(bytes: Uint8Array, name: string): RubricNode {
  if (bytes.length > MAX_RUBRIC_BYTES) {
    throw new Refusal(
      "too-large",
      `${name} is too large: a rubric may have ${formatBytes(MAX_RUBRIC_BYTES)}.`,
    );
  }
  const root = readTree(unwrap(parseJson(decodeText(bytes, name).text, name)), name, false);
  if (root.children.length > 0) return root;
  throw new Refusal("invalid", `${name} has no requirements under its root: "sub_tasks" is empty.`);
}

function readTree(top: Fields, name: string, graded: boolean): RubricNode {
  if (!Array.isArray(top.sub_tasks)) {
    throw new Refusal("invalid", `${name} is not a rubric tree: its root has no "sub_tasks" list.`);
  }
  let nodes = 0;
  let anyJudged = false;

  const read = (value: unknown, path: string, depth: number): RubricNode => {
    if (++nodes > MAX_RUBRIC_NODES || depth > MAX_RUBRIC_DEPTH) {
      const limits = `${formatCount(MAX_RUBRIC_NODES)} nodes and ${MAX_RUBRIC_DEPTH} levels`;
      throw new Refusal("too-large", `${name} is too large: a rubric may have ${limits}.`);
    }
    const node = fieldsOf(value);
    const id = nameOf(node.id);
    const refuse = (fault: string) =>
      new Refusal(
        "invalid",
        `${name}, ${path ? `node ${path}` : "the root"}${id ? ` (${quote(id)})` : ""}: ${fault}.`,
      );
    if (!isFields(value)) throw refuse("a node must be an object");
    if (!Array.isArray(node.sub_tasks ?? [])) throw refuse(`"sub_tasks" must be a list`);
    const weight = path ? numberOf(node.weight) : 1;
    if (weight === null || weight < 0 || weight > MAX_WEIGHT) {
      throw refuse(`"weight" must be a number from 0 to ${formatCount(MAX_WEIGHT)}`);
    }

    const children = listOf(node.sub_tasks).map((child, at) =>
      read(child, `${path}${path && "."}${at + 1}`, depth + 1),
    );
    const isLeaf = children.length === 0;
    anyJudged ||= isLeaf && ((node.score ?? null) !== null || bitOf(node.valid_score) === 0);
    const requirement = typeof node.requirements === "string" ? node.requirements.trim() : "";
    const type = isLeaf ? typeOf(node, refuse) : null;
    if (!graded && requirement.length > MAX_REQUIREMENT_CHARS) {
      throw refuse(`"requirements" may have ${formatCount(MAX_REQUIREMENT_CHARS)} characters`);
    }
    if (!graded && isLeaf && path) {
      if (!requirement) throw refuse(`a leaf needs "requirements", the text that it is judged by`);
      if (!type) throw refuse(`a leaf needs a "task_category"; the types are ${quoteAll(REQUIREMENT_TYPES)}`);
    }
    return {
      path,
      id: id && printable(id),
      requirement,
      weight,
      children,
      type,
      grade: graded && isLeaf ? gradeOf(node, refuse) : null,
    };
  };

  const root = read(top, "", 1);
  if (anyJudged || !graded) return root;
  throw new Refusal(
    "invalid",
    `${name} is a rubric that has not been graded: no leaf has a "score". Give the judge's output for a submission.`,
  );
}

type Refuse = (fault: string) => Refusal;

const bitOf = (value: unknown) =>
  value === 1 || value === true ? 1 : value === 0 || value === false ? 0 : null;

function gradeOf({ score = null, valid_score }: Fields, refuse: Refuse): RubricNode["grade"] {
  const valid = bitOf(valid_score ?? true);
  if (valid === null) throw refuse(`"valid_score" must be true or false`);
  // PaperBench stores 0 for a leaf whose judge crashed.
  if (!valid || score === null) return null;
  const grade = bitOf(score);
  if (grade === null) throw refuse(`a leaf's "score" must be 0 or 1, or null if it has no grade`);
  return grade;
}

function typeOf({ task_category }: Fields, refuse: Refuse): RubricNode["type"] {
  const written = nameOf(task_category)?.toLowerCase() ?? NO_TYPE;
  const type = REQUIREMENT_TYPES.find((known) => known.toLowerCase() === written);
  if (type || written === NO_TYPE) return type ?? null;
  throw refuse(
    `"task_category" is ${quote(String(nameOf(task_category)))}; the types are ${quoteAll(REQUIREMENT_TYPES)}`,
  );
}

/** In PaperBench's own form, which `readGradedTree` reads too. */
export function gradedTreeJson(root: RubricNode, findings: Map<string, LeafFinding>): object {
  const scores = scoreNodes(root);
  const write = ({ path, id, requirement, weight, type, children }: RubricNode): object => {
    const { score } = scores.get(path)!;
    const { reason, evidence } = findings.get(path) ?? {};
    return {
      ...{ id, requirements: requirement, weight, task_category: type, score, valid_score: score !== null },
      ...{ explanation: reason, evidence, sub_tasks: children.map(write) },
    };
  };
  return write(root);
}
