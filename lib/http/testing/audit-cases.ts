import { ANYONE, maintainers } from "./statuses";

export const auditCases = [
  ["listActs", () => ["/audit?by=anyone"], maintainers()],
  ["listBoardChanges", () => ["/benchmarks/bench/changes"], ANYONE],
];
