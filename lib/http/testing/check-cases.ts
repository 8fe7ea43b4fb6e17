import { ok } from "@/lib/services/testing/caller";
import { maintainers } from "./statuses";

const START = "/benchmarks/bench/tasks/only/checks";
const started = ({ callers }) => ok(callers.maintainer.post(START, {}));

export const checkCases = [
  ["startTaskCheck", () => [START, { json: {} }], maintainers(201)],
  ["getTaskCheck", async (scene) => [`/checks/${(await started(scene)).id}`], maintainers()],
  ["cancelTaskCheck", async (scene) => [`/checks/${(await started(scene)).id}/cancel`], maintainers()],
];
