import path from "node:path";
import { hostVariables } from "@/lib/env";
import { isWithin } from "@/lib/formats/paths";
import { sendSignal } from "../limits/proc";
import { onRunnerDeath } from "./lifeline";
import { type Job, type Launch, type Sandbox, TEMP, USER } from "./sandbox";

/** Plain child processes, for agents and tasks that the operator trusts. It isolates nothing. */
export class Unsandboxed implements Sandbox {
  readonly name = "none";
  readonly owner = null;
  readonly summary = "only time and disk are limited";

  prepareImage(image: string): Promise<void> {
    return Promise.reject(new Error(`This task needs the image ${image}, and this runner has no sandbox.`));
  }

  launch(job: Job, [program = "", ...args]: string[]): Promise<Launch> {
    if (job.doors?.length) return Promise.reject(new Error("The gateway and the proxy need a sandbox."));
    const onHost = (place: string) => {
      const mount = job.mounts.findLast(({ target }) => isWithin(place, target));
      return mount ? mount.source + place.slice(mount.target.length) : place;
    };
    const paths = Object.entries({ HOME: TEMP, TMPDIR: TEMP, ...job.pathVariables });
    const host = hostVariables();
    let callOff: (() => void) | undefined;

    return Promise.resolve({
      program,
      args,
      cwd: onHost(job.cwd),
      env: {
        PATH: [path.dirname(process.execPath), host.PATH ?? "/usr/bin:/bin"].join(path.delimiter),
        LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
        USER: host.USER ?? USER,
        LOGNAME: host.USER ?? USER,
        ...job.variables,
        ...Object.fromEntries(paths.map(([name, place]) => [name, onHost(place)])),
      },
      attach: async ({ pid }) => {
        if (!pid) throw new Error("The shell did not start.");
        callOff = await onRunnerDeath('kill -s KILL -- "-$1"', [String(pid)]);
        return {
          processes: null,
          cgroup: null,
          kill: () => Promise.resolve(void sendSignal(-pid, "SIGKILL")),
          freeze: () => {
            sendSignal(-pid, "SIGSTOP");
            return Promise.resolve(() => Promise.resolve(void sendSignal(-pid, "SIGCONT")));
          },
          // The command can signal this shell as easily as anyone outside can.
          wasLost: () => Promise.resolve(false),
        };
      },
      dispose: () => Promise.resolve(callOff?.()),
    });
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
