import { destination, type Logger, pino } from "pino";
import type { RunnerSettings } from "@/lib/env";

export const openRunnerLog = ({ logLevel }: Pick<RunnerSettings, "logLevel">): Logger =>
  pino(
    { name: "runner", level: logLevel },
    // A log that cannot be written, as on a full disk, must not end the runner.
    destination({ fd: 2, sync: true, maxLength: 2 ** 20 }).on("error", () => undefined),
  );
