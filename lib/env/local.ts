import { randomBytes, randomUUID } from "node:crypto";
import type { Variables } from "./read";
import { runnerSettings } from "./runner";
import { schedulerVariables } from "./scheduler";

/** For a runner with no portal. The operator's settings hold, but for those that name a portal, a folder or a scheduler. */
export function localSettings(dataDir: string, variables: Variables = process.env) {
  return runnerSettings({
    ...variables,
    ...Object.fromEntries(Object.keys(schedulerVariables).map((name) => [name, undefined])),
    // Nothing is sent there.
    ASSAY_URL: "http://localhost",
    ASSAY_RUNNER_ID: randomUUID(),
    ASSAY_RUNNER_SECRET: `whsec_${randomBytes(24).toString("base64")}`,
    ASSAY_RUNNER_SECRET_FILE: undefined,
    ASSAY_RUNNER_POLL: "true",
    ASSAY_DATA_DIR: dataDir,
    ASSAY_LOG_LEVEL: variables.ASSAY_LOG_LEVEL ?? "error",
  });
}

/** The values of those of these variables that are set. */
export function localSecrets(names: readonly string[], variables: Variables = process.env) {
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = Object.hasOwn(variables, name) && variables[name]?.trim();
      return value ? [[name, value] as const] : [];
    }),
  );
}
