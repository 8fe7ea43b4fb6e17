import { maintainers, NOBODY } from "./statuses";

const under =
  (part, json = undefined) =>
  ({ open }) => [`/runs/${open.runs[0].id}/rubric${part}`, { json }];

// The scene's task has no rubric. The services' own test has a run whose task has one.
export const rubricCases = [
  ["getRunRubric", under(""), NOBODY],
  ["listRubricNodes", under("/nodes"), NOBODY],
  ["getRubricLeaf", under("/leaves/1"), NOBODY],
  ["downloadGradedTree", under("/download"), NOBODY],
  ["overrideLeaf", under("/leaves/1/overrides", { grade: 1, reason: "Met." }), maintainers(404)],
  ["ruleOnFlag", under("/rulings", { flag: 0, reason: "Cloned." }), maintainers(404)],
];
