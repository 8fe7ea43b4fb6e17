import { randomUUID } from "node:crypto";
import { ok } from "@/lib/services/testing/caller";
import { maintainers } from "./statuses";

const spare = ({ callers }) => ok(callers.maintainer.post("/runners", { name: randomUUID() }));

export const runnerCases = [
  ["listRunners", () => ["/runners"], maintainers()],
  ["registerRunner", () => ["/runners", { json: { name: randomUUID() } }], maintainers(201)],
  ["rotateRunnerSecret", async (s) => [`/runners/${(await spare(s)).id}/secret`], maintainers()],
  ["revokeRunner", async (s) => [`/runners/${(await spare(s)).id}`], maintainers()],
];
