import { ok } from "@/lib/services/testing/caller";
import { maintainers } from "./statuses";

const PATH = "/benchmarks/bench/inspector";
const price = { input: 0, output: 0, maxInputTokens: 9000, maxOutputTokens: 1000 };

async function choosing({ callers }) {
  await ok(callers.maintainer.send("PUT", "/prices", { json: { id: "local/inspector", price } }));
  const [{ slug: lab }] = (await callers.maintainer.read("/me")).labs;
  return [PATH, { json: { model: "local/inspector", budgetUsd: 1, lab } }];
}

const ofRun = ({ open }) => [`/runs/${open.runs[0].id}/inspections`];

export const inspectionCases = [
  ["setInspector", choosing, maintainers()],
  ["getInspector", () => [PATH], maintainers()],
  ["listInspections", ofRun, maintainers()],
  ["removeInspector", () => [PATH], maintainers()],
  // Only a maintainer gets as far as hearing that there is no inspector.
  ["requestInspection", ofRun, maintainers(409)],
];
