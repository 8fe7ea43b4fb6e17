import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { release } from "node:os";
import type { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { hostVariables } from "@/lib/env";
import type { Owner } from "../files/owner";
import {
  type CgroupParent,
  createCgroup,
  cgroupFolders,
  joinCgroup,
  removeCgroup,
} from "../limits/cgroup-parent";
import { freezeDescendants } from "../limits/freeze";
import { sendSignal } from "../limits/proc";
import { ProcessTree } from "../limits/processes";
import { Doors, handOverArguments } from "./doors";
import { dropRoot } from "./drop-root";
import { accountFiles, writeEtc } from "./etc-files";
import { bubblewrapGpuOptions } from "./gpu-access";
import { type HostView, hostView, NODE_FOLDER } from "./host-view";
import { onRunnerDeath } from "./lifeline";
import { runProgram } from "./program";
import {
  BASE_VARIABLES,
  type Door,
  fileSizeCap,
  isRoot,
  type Job,
  type Launch,
  type Mount,
  processCap,
  type Sandbox,
  type SandboxSettings,
  SYSTEM_PATH,
} from "./sandbox";
import { seccompFilter } from "./seccomp";

export const SEARCH_PATH = `${NODE_FOLDER}:${SYSTEM_PATH}`;
const INNER_ID = 1000;

const ETC_FILES = {
  ...accountFiles({ uid: INNER_ID, gid: INNER_ID }),
  hosts: "127.0.0.1 localhost sandbox\n::1 localhost\n",
};

/** `--die-with-parent` is a setting of the sandbox's first process, which the command could tamper with. */
const AFTER_RUNNER_DEATH = `
kill -9 "$1"
shift
for dir; do
  for _ in 1 2 3 4 5; do rmdir "$dir" && break; sleep 1; done
done
`;

export class Bubblewrap implements Sandbox {
  readonly name = "bubblewrap";

  private constructor(
    readonly owner: Owner | null,
    private readonly view: HostView,
    private readonly help: string,
    private readonly cgroups: CgroupParent | null,
  ) {}

  static async open(settings: SandboxSettings, cgroups: CgroupParent | null): Promise<Bubblewrap> {
    const help = await runProgram("bwrap", ["--help"]);
    return new Bubblewrap(isRoot() ? settings.unprivileged : null, hostView(settings), help, cgroups);
  }

  get summary(): string {
    const processes = countsProcessesApart() ? "rlimit" : "sampling";
    return [
      `memory: ${this.cgroups?.holds("memory") ? "cgroup" : "sampling"}`,
      `processes: ${this.cgroups?.holds("pids") ? "cgroup" : processes}`,
      `CPU: ${this.cgroups?.holds("cpu") ? "cgroup" : "not limited"}`,
    ].join(", ");
  }

  prepareImage(image: string): Promise<void> {
    const reason = `This task needs the image ${image}, and bubblewrap cannot run images.`;
    return Promise.reject(new Error(`${reason} Use a runner with ASSAY_SANDBOX=podman or docker.`));
  }

  async launch(job: Job, entry: string[]): Promise<Launch> {
    const etc = { source: await writeEtc(job.scratch, ETC_FILES), target: "/etc", writable: false };
    const wanted = [etc, ...job.mounts, ...this.view.mounts];
    const { prefix, mounts } = this.owner
      ? await dropRoot(wanted, job.scratch, this.owner)
      : { prefix: [], mounts: wanted };
    const filter = seccompFilter({ memoryIsSampled: !this.cgroups?.holds("memory") });
    const doors = job.doors?.length ? new Doors(job.doors) : null;
    const [program = "", ...args] = [
      ...[...prefix, "bwrap", ...(filter ? ["--seccomp", "4"] : []), ...this.options(job, mounts)],
      ...["--", ...(doors ? openingDoors(job.doors ?? []) : [])],
      // Set inside, the process limit counts this sandbox alone; set outside, all that its user runs.
      ...["prlimit", "--core=0", `--fsize=${fileSizeCap(job.limits)}`],
      ...(countsProcessesApart() ? [`--nproc=${processCap(job.limits)}`] : []),
      ...["--", ...entry],
    ];
    const cgroup = this.cgroups?.child(randomUUID()) ?? null;
    let callOff: (() => void) | undefined;

    return {
      program,
      args,
      env: { PATH: hostVariables().PATH ?? SEARCH_PATH },
      cwd: "/",
      reportsOnPipe: true,
      input: filter,
      onChannel: doors ? (child) => doors.receiveFrom(child) : undefined,
      attach: async (child) => {
        if (child.connected) child.disconnect();
        const pid = await firstPid(child);
        callOff = await onRunnerDeath(AFTER_RUNNER_DEATH, [
          String(pid),
          ...(cgroup ? cgroupFolders(cgroup) : []),
        ]);
        if (cgroup) {
          await createCgroup(cgroup, { ...job.limits, processes: processCap(job.limits) });
          await joinCgroup(cgroup, pid);
        }
        // Should the whole host run out of memory, the kernel is to pick the agent and not the runner.
        await writeFile(`/proc/${pid}/oom_score_adj`, "1000").catch(() => undefined);
        const processes = new ProcessTree(pid);
        processes.check();
        // The kernel ends a PID namespace with its first process, and bwrap exits only after that.
        const kill = () => Promise.resolve(void (child.exitCode === null && sendSignal(pid, "SIGKILL")));
        const freeze = () => freezeDescendants(pid);
        // No signal from inside reaches bwrap, which is outside the namespace.
        return { processes, cgroup, kill, freeze, wasLost: ({ signalled }) => Promise.resolve(signalled) };
      },
      dispose: async () => {
        doors?.close();
        callOff?.();
        if (cgroup) await removeCgroup(cgroup);
      },
    };
  }

  async close(): Promise<void> {
    await this.cgroups?.close();
  }

  private options(job: Job, [etc, ...mounts]: Mount[]): string[] {
    const ifKnown = (...option: [string, ...string[]]) => (this.help.includes(option[0]) ? option : []);
    const bind = ({ source, target, writable }: Mount) => [writable ? "--bind" : "--ro-bind", source, target];
    const variables = { PATH: SEARCH_PATH, ...BASE_VARIABLES, ...job.variables, ...job.pathVariables };
    return [
      ...["--unshare-all", "--unshare-user", ...ifKnown("--disable-userns"), "--hostname", "sandbox"],
      ...["--uid", String(INNER_ID), "--gid", String(INNER_ID), "--cap-drop", "ALL"],
      ...["--as-pid-1", "--die-with-parent", "--new-session", "--info-fd", "3"],
      ...this.view.system.flatMap((folder) => ["--ro-bind", folder, folder]),
      ...this.view.links.flatMap(({ target, at }) => ["--symlink", target, at]),
      ...Object.keys(ETC_FILES).flatMap((name) => ["--ro-bind", `${etc?.source}/${name}`, `/etc/${name}`]),
      ...["--proc", "/proc", "--dev", "/dev"],
      ...[...ifKnown("--size", String(fileSizeCap(job.limits))), "--tmpfs", "/dev/shm"],
      ...bubblewrapGpuOptions(job.gpus ?? []),
      ...mounts.flatMap(bind),
      ...this.view.masks.flatMap((mask) => ["--tmpfs", mask]),
      // Each of these is held in memory, and would be a place to write that no limit counts.
      ...[...this.view.masks, "/dev", "/"].flatMap((folder) => ["--remount-ro", folder]),
      ...Object.entries(variables).flatMap(([name, value]) => ["--setenv", name, value]),
      ...["--chdir", job.cwd],
    ];
  }
}

/** The words that go before the first process. The command must not inherit the channel to the runner. */
function openingDoors(doors: readonly Door[]): string[] {
  const words = [`${NODE_FOLDER}/node`, ...handOverArguments(doors)];
  const script = `
    ${words.map((_, index) => `"\${${index + 1}}"`).join(" ")} </dev/null || exit
    shift ${words.length}
    unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE
    exec "$@" 5>&-`;
  return ["/bin/sh", "-c", script, "assay", ...words];
}

/** Linux has counted a user's processes apart in each user namespace since 5.14. */
function countsProcessesApart(): boolean {
  const [major = 0, minor = 0] = release().split(".").map(Number);
  return major > 5 || (major === 5 && minor >= 14);
}

async function firstPid(child: ChildProcess): Promise<number> {
  const info = await json(child.stdio[3] as Readable);
  return z.object({ "child-pid": z.int().min(2) }).parse(info)["child-pid"];
}
