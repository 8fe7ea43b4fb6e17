export { clientSettings } from "./client";
export { hostVariables, localRunnerVariables } from "./host";
export { type PortalSettings, portalSettings } from "./portal";
export { ownModelSettings, type RunnerSettings, runnerSettings } from "./runner";
