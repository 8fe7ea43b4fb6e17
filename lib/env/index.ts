export { clientSettings } from "./client";
export { hostVariables, localRunnerVariables, slurmJob, slurmVariables } from "./host";
export { type PortalSettings, portalSettings } from "./portal";
export { ownModelSettings, type RunnerSettings, runnerSettings } from "./runner";
export type { SchedulerSettings } from "./scheduler";
