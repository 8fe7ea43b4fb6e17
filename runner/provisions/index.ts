import { type Performance, timed } from "../attempt/performance";
import type { Task } from "../attempt/task";
import type { Mount } from "../sandboxes/sandbox";
import { showDatasets } from "./datasets";
import { INSTALLED, runInstall } from "./install";

const ACTIVATE = `export PATH="$ASSAY_INSTALLED/bin:$PATH"
if [ -f "$ASSAY_INSTALLED/env.sh" ]; then . "$ASSAY_INSTALLED/env.sh"; fi
`;

export interface Provided {
  /** Read-only mounts, by the variables that name them. */
  shown: Record<string, Mount>;
  /** Lines of shell to go before a command. */
  prelude: string;
}

/**
 * A task's data sets and installed dependencies, for one attempt. Nothing is installed until a step needs it,
 * so that a restarted runner saves an agent's work even while a package index is down.
 */
export class Provisions {
  private installed: Promise<string> | undefined;
  private lent: Promise<void> | undefined;
  private giveBack: (() => void) | undefined;

  constructor(
    private readonly performance: Performance,
    private readonly task: Task,
  ) {}

  /** What was installed in the task's image is of no use in another, which gets the data sets alone. */
  async for(image: string | null, taskImage: string | null): Promise<Provided> {
    const { datasets = [], install: command } = this.task.spec;
    const shown = await showDatasets(this.performance.settings, datasets);
    if (!command || image !== taskImage) return { shown, prelude: "" };
    const source = await (this.installed ??= this.borrow(command, image));
    return {
      shown: { ...shown, ASSAY_INSTALLED: { source, target: INSTALLED, writable: false } },
      prelude: ACTIVATE,
    };
  }

  async close(): Promise<void> {
    await this.installed?.catch(() => undefined);
    this.giveBack?.();
    await this.lent;
  }

  private borrow(command: string, image: string | null): Promise<string> {
    const { performance, task } = this;
    const { installs, request, logs, timings, signal } = performance;
    let reused = true;
    const fill = (dir: string) => {
      reused = false;
      return timed(timings, "fetchMs", () => runInstall(performance, task, { dir, command, image }));
    };
    return new Promise((resolve, reject) => {
      const hold = (dir: string) => {
        if (reused) logs.note("The task's dependencies were installed for an earlier run.");
        resolve(dir);
        return new Promise<void>((giveBack) => (this.giveBack = giveBack));
      };
      this.lent = installs.use(`${request.taskVersion} in ${image}`, { fill, signal }, hold).catch(reject);
    });
  }
}
