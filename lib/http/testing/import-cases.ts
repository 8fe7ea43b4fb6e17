import { members, SIGNED_IN_LAB } from "./statuses";

const importing = (path) => {
  const values = [{ subtask: null, metric: null, value: 0.5 }];
  const runs = [{ task: "only", run: "1", status: "graded", values, costUsd: null, hours: null }];
  const entry = { name: "imported", model: null, people: null, budget: null, date: null, claims: [], runs };
  return [path, { json: { benchmark: "bench", lab: "a", results: { format: "table", entries: [entry] } } }];
};
export const importCases = [
  ["checkImport", () => importing("/imports/check"), members()],
  ["createImport", () => importing("/imports"), members(201)],
  ["listImports", () => ["/imports?lab=a"], SIGNED_IN_LAB],
];
