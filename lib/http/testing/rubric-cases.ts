import { ANYONE, maintainers, NOBODY } from "./statuses";

const under =
  (part, json = undefined) =>
  ({ open }) => [`/runs/${open.runs[0].id}/rubric${part}`, { json }];

const LEAF = { weight: 1, score: 1, sub_tasks: [], task_category: "Code Development" };

export const rubricCases = [
  ["scoreRubric", () => ["/rubrics/score", { json: { weight: 1, sub_tasks: [LEAF] } }], ANYONE],
  // The scene's task has no rubric. The services' own test has a run whose task has one.
  ["getRunRubric", under(""), NOBODY],
  ["listRubricNodes", under("/nodes"), NOBODY],
  ["getRubricLeaf", under("/leaves/1"), NOBODY],
  ["downloadGradedTree", under("/download"), NOBODY],
  ["overrideLeaf", under("/leaves/1/overrides", { grade: 1, reason: "Met." }), maintainers(404)],
  ["ruleOnFlag", under("/rulings", { flag: 0, reason: "Cloned." }), maintainers(404)],
];
