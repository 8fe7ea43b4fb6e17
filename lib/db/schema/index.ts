export {
  apiTokens,
  identities,
  invitations,
  labs,
  memberships,
  sessions,
  signInLinks,
  users,
} from "./accounts";
export {
  benchmarks,
  bundles,
  catalogLoads,
  editions,
  editionTasks,
  tasks,
  taskVersions,
  tracks,
} from "./benchmarks";
export { changes } from "./changes";
export { auditLog, milestones, rateLimits } from "./housekeeping";
export { instances, type Terms } from "./instances";
export { imports, outsideRuns } from "./outside";
export { attempts, entries, grades, logChunks, runs, submissions, workspaces } from "./results";
export { runners } from "./runners";
export { snapshots } from "./snapshots";
export { deliveries, messages, receipts } from "./traffic";
export * from "./artifacts";
export * from "./notices";
export * from "./secrets";
export { allowances, modelCalls, prices } from "./spending";
export * from "./judging";
export * from "./rubrics";
export * from "./trajectories";
export * from "./queue";
export * from "./task-uploads";
export * from "./findings";
export * from "./papers";
export * from "./drafts";
export * from "./checks";
export * from "./corrections";
export * from "./ledger";
export * from "./flags";
export * from "./reviews";
export * from "./rules";
export * from "./inspections";
export * from "./storage";
