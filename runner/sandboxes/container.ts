import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { hostVariables } from "@/lib/env";
import type { Owner } from "../files/owner";
import { ImageStore } from "../images/store";
import { cgroupOf } from "../limits/cgroup";
import { freezeDescendants } from "../limits/freeze";
import { readKernelFile, sendSignal } from "../limits/proc";
import { ProcessTree } from "../limits/processes";
import type { Watched } from "../limits/watch";
import { NO_DOORS, openContainerDoors } from "./container-doors";
import { ContainerRoot } from "./container-root";
import type { Doors } from "./doors";
import type { Engine, EngineName } from "./engine";
import { hostCeilings, NO_PROXIES, ulimitOptions } from "./engine-defaults";
import { accountFiles, writeEtc } from "./etc-files";
import { engineGpuOptions } from "./gpu-access";
import { onRunnerDeath } from "./lifeline";
import {
  BASE_VARIABLES,
  fileSizeCap,
  isRoot,
  type Job,
  type Launch,
  processCap,
  type Sandbox,
  type SandboxSettings,
} from "./sandbox";

export const DEFAULT_IMAGE = "node:22-slim";

/**
 * An engine's containers share one user, so an rlimit counts the processes of them all. With no cgroup it can
 * only keep a fork bomb within bounds until sampling finds it.
 */
const OTHERS_PROCESSES = 4096;

/** Podman and Docker exit with this when they themselves fail, and also when a container does. */
const ENGINE_FAILURE = 125;

const COMMIT_TIMEOUT_SEC = 1800;

export const containerLabel = (tag: string) => `assay.runner=${tag}`;

/** What an engine said of itself, and which of the cgroup limits it is asked for. */
export interface ContainerHost {
  engine: Engine;
  rootless: boolean;
  cpus: number;
  /** Whether its containers' cgroups can be children of the runner's own, and so within the runner's limits. */
  nests: boolean;
  cgroupLimits: readonly ("memory" | "pids" | "cpu")[];
}

export class Container implements Sandbox {
  readonly name: EngineName;
  readonly owner: Owner | null;
  readonly images: ImageStore;
  private readonly root: ContainerRoot;

  constructor(
    private readonly host: ContainerHost,
    private readonly settings: SandboxSettings,
  ) {
    this.name = host.engine.name;
    this.owner = isRoot() && !host.rootless ? settings.unprivileged : null;
    this.images = new ImageStore(host.engine, containerLabel(settings.tag));
    const helper = [...this.isolation(), ...ulimitOptions(hostCeilings()), settings.image ?? DEFAULT_IMAGE];
    this.root = new ContainerRoot(host, settings, helper);
  }

  takeBack(folders: string[]): Promise<void> {
    return this.root.takeBack(folders);
  }

  get summary(): string {
    const { cgroupLimits } = this.host;
    return [
      `memory: ${cgroupLimits.includes("memory") ? "cgroup" : "sampling"}`,
      `processes: ${cgroupLimits.includes("pids") ? "cgroup" : "sampling"}`,
      `CPU: ${cgroupLimits.includes("cpu") ? "cgroup" : "not limited"}`,
    ].join(", ");
  }

  prepareImage(image: string, signal: AbortSignal): Promise<void> {
    return this.host.engine.ensureImage(image, { signal });
  }

  async launch(job: Job, [entrypoint = "", ...entry]: string[]): Promise<Launch> {
    const { engine } = this.host;
    const name = `assay-${randomUUID()}`;
    const image = job.image ?? this.settings.image ?? DEFAULT_IMAGE;
    const variables = {
      ...NO_PROXIES,
      ...(!job.root && BASE_VARIABLES),
      ...job.variables,
      ...job.pathVariables,
    };
    const accounts = job.root ? {} : accountFiles(this.user);
    const written = job.root ? job.mounts.filter(({ writable }) => writable).map(({ source }) => source) : [];
    await this.root.give(written);
    const etc = await writeEtc(job.scratch, accounts);
    const inspect = (field: string) => engine.call(["inspect", "--format", `{{.State.${field}}}`, name]);
    const callOff = await onRunnerDeath('exec "$@"', [
      engine.name,
      ...engine.options,
      ...engine.removal,
      name,
    ]);

    let doors: Doors | undefined;

    return {
      program: engine.name,
      args: [
        ...[...engine.options, "run", "--interactive", "--pull=never", "--log-driver=none"],
        ...["--name", name, "--label", containerLabel(this.settings.tag), "--hostname", "sandbox"],
        ...this.isolation(),
        ...(job.root ? this.root.options : ["--read-only", `--user=${this.user.uid}:${this.user.gid}`]),
        ...this.limits(job),
        ...engineGpuOptions(engine.name, job.gpus ?? []),
        ...Object.keys(accounts).flatMap((file) => ["--volume", `${etc}/${file}:/etc/${file}:ro`]),
        ...job.mounts.flatMap(({ source, target, writable }) => [
          "--volume",
          `${source}:${target}:${writable ? "rw" : "ro"}`,
        ]),
        ...Object.entries(variables).flatMap(([variable, value]) => ["--env", `${variable}=${value}`]),
        // The name goes last on the command line, where `lookInside` finds it.
        ...["--workdir", job.cwd, "--entrypoint", entrypoint, image, ...entry, name],
      ],
      env: hostVariables(),
      // Podman's monitor leaves a file in its working folder when a container runs out of memory.
      cwd: job.scratch,
      attach: async (child) => {
        const pid = Number(await inspect("Pid"));
        const watched = lookInside(pid, name);
        if (!watched.processes && !this.host.cgroupLimits.includes("memory")) {
          throw new Error(`${engine.name} cannot limit memory here, and the runner cannot watch it.`);
        }
        if (job.doors?.length) {
          if (!watched.processes) throw new Error(NO_DOORS);
          doors = await openContainerDoors(job.doors, pid, this.host.rootless);
        }
        return {
          ...watched,
          layer: job.root ? await this.root.watchLayer(name) : undefined,
          freeze: async () => {
            if (watched.processes) return freezeDescendants(pid);
            await engine.call(["pause", name]);
            return async () => void (await engine.call(["unpause", name]));
          },
          kill: async () => {
            if (child.exitCode !== null) return;
            if (watched.processes && isFirstProcess(pid, name)) sendSignal(pid, "SIGKILL");
            else await engine.remove(name);
          },
          wasLost: async ({ code, signalled }) =>
            signalled ||
            (code === ENGINE_FAILURE && (await inspect("ExitCode").catch(() => null)) !== String(code)),
          ranOutOfMemory: async () => {
            if (watched.cgroup && isFirstProcess(pid, name)) return false;
            // The cgroup and its count go with the first process. Podman does not always read its monitor's file.
            return existsSync(path.join(job.scratch, "oom")) || (await inspect("OOMKilled")) === "true";
          },
        };
      },
      finish: async () => {
        if (job.keepAs) await engine.call(["commit", name, job.keepAs], { timeoutSec: COMMIT_TIMEOUT_SEC });
      },
      dispose: async () => {
        doors?.close();
        await engine.remove(name).finally(callOff);
        await (this.owner ? this.root.chown(this.owner, written) : this.root.takeBack(written));
      },
    };
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private get user(): Owner {
    // Under a rootless engine, the container's root is the runner's own user.
    if (this.host.rootless) return { uid: 0, gid: 0 };
    return this.owner ?? { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
  }

  private isolation(): string[] {
    const podman = this.name === "podman";
    return [
      ...["--network=none", "--ipc=private", "--cap-drop=ALL", "--no-healthcheck"],
      // SELinux would otherwise deny the mounts, or need the host's files relabelled.
      ...["--security-opt=no-new-privileges", "--security-opt=label=disable"],
      ...(podman ? ["--read-only-tmpfs=false", "--image-volume=ignore", "--http-proxy=false"] : []),
    ];
  }

  private limits({ limits }: Job): string[] {
    const { cgroupLimits, cpus, nests } = this.host;
    const byCgroup = {
      memory: [`--memory=${limits.memoryMb}m`, `--memory-swap=${limits.memoryMb}m`],
      pids: [`--pids-limit=${processCap(limits)}`],
      cpu: [`--cpus=${Math.max(0.01, Math.min(limits.cpus, cpus)).toFixed(2)}`],
    };
    const ulimits = {
      core: 0,
      fsize: fileSizeCap(limits),
      // An engine's own defaults can be more than the host lets it set.
      ...hostCeilings(),
      ...(!cgroupLimits.includes("pids") && {
        nproc: Math.min(processCap(limits) + OTHERS_PROCESSES, hostCeilings().nproc ?? Infinity),
      }),
    };
    return [
      ...(nests ? ["--cgroups=no-conmon", "--cgroup-parent=."] : []),
      ...cgroupLimits.flatMap((limit) => byCgroup[limit]),
      ...ulimitOptions(ulimits),
      `--shm-size=${fileSizeCap(limits)}`,
    ];
  }
}

/** An engine in a virtual machine, as on macOS, gives a process id that means nothing on this host. */
const isFirstProcess = (pid: number, name: string) =>
  readKernelFile(`/proc/${pid}/cmdline`).endsWith(`${name}\0`);

function lookInside(pid: number, name: string): Watched {
  if (!isFirstProcess(pid, name)) return { processes: null, cgroup: null };
  const processes = new ProcessTree(pid);
  try {
    processes.check();
  } catch {
    return { processes: null, cgroup: null };
  }
  const cgroup = cgroupOf(pid);
  // Engines name a container's cgroup after its id. With none of its own, it would show the host's figures.
  return {
    processes,
    cgroup: /[0-9a-f]{64}[^/]*(\/container)?$/.test(cgroup.dirs.memory ?? "") ? cgroup : null,
  };
}
