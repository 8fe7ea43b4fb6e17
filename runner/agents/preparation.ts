import type { RunRequest } from "@/lib/contracts/protocol";
import type { RunnerSettings } from "@/lib/env/runner";
import type { Logs } from "../attempt/logs";
import type { TaskSystem } from "../images/system";
import type { Sandbox } from "../sandboxes/sandbox";
import type { TaskCache } from "../task-cache";

export interface Preparation {
  request: Pick<RunRequest, "agent" | "privateSource">;
  taskImage: string | null;
  taskSystem?: TaskSystem;
  /** Unpacks the submitted bundle into a new folder. */
  fetchBundle: (dir: string) => Promise<void>;
  cache: Pick<TaskCache, "use">;
  sandbox: Sandbox;
  settings: RunnerSettings;
  /** The attempt's folder, which the caller removes. */
  scratch: string;
  logs: Pick<Logs, "note" | "open">;
  signal: AbortSignal;
}
