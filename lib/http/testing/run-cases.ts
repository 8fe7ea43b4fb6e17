import { ANYONE, LAB_ONLY, maintainers } from "./statuses";

export const runCases = [
  ["getRun", ({ open }) => [`/runs/${open.runs[0].id}`], ANYONE],
  ["getRun", ({ hidden }) => [`/runs/${hidden.runs[0].id}`], LAB_ONLY],
  ["readLogs", ({ open }) => [`/runs/${open.runs[0].id}/logs`], LAB_ONLY],
  ["releaseRun", ({ open }) => [`/runs/${open.runs[0].id}/release`], maintainers(409)],
];
