import { constants, createReadStream } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import path from "node:path";
import { MB } from "@/lib/contracts/amounts";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import type { Limits, LogSource } from "@/lib/contracts/protocol";
import type { RunnerSettings } from "@/lib/env";
import { freezeWorkspace, type FrozenBundle, unpackBundle } from "@/lib/formats/bundle";
import { measure } from "../files/measure";
import { handOver } from "../files/owner";
import { removeTree } from "../files/remove";
import type { Device } from "../gpus/discover";
import { openProxy, type Proxy } from "../network/proxy";
import type { Provided, Provisions } from "../provisions";
import { describeEnd, type JobEnd, type JobHooks, runJob } from "../sandboxes/run-job";
import { type Job, type JobLimits, type Mount, type Sandbox, WORKSPACE } from "../sandboxes/sandbox";
import { scrubFolder, type Scrubber } from "../scrub";
import type { Logs } from "./logs";
import type { Task } from "./task";
import { type Room, tidyWorkspace } from "./tidy";

/** One for each 4 KB block of the disk limit: an empty file takes no blocks, but it does take an inode. */
const FILES_PER_MB = 256;

export interface Step {
  source: LogSource;
  command: string;
  timeSec: number;
  workspace: string;
  /** What else the command sees, by the variable that names it. */
  shown?: Record<string, Mount>;
  /** What it sees that no variable names. */
  mounts?: Mount[];
  cwd?: string;
  variables?: Record<string, string>;
  /** In place of the task's. */
  image?: string | null;
  keepAs?: string;
  access?: Pick<Job, "doors" | "secrets">;
  /** Whether the disk limit is on top of what the workspace already holds. */
  roomOnTop?: boolean;
  /** Folders that it cannot write to, but that count against its disk limit. */
  counted?: string[];
  hooks?: Pick<JobHooks, "onStart" | "onUsage" | "pauses" | "stop">;
}

interface BenchOptions {
  dir: string;
  sandbox: Sandbox;
  settings: RunnerSettings;
  limits: Limits;
  gpus: Device[];
  scrubber: Scrubber;
  provisions: Provisions;
  signal: AbortSignal;
}

const NOTHING: Room = { bytes: 0, entries: 0 };

/** Where one attempt's steps are carried out: its folders, its sandbox and its limits. */
export class Bench {
  private folders = 0;

  constructor(
    readonly task: Task,
    readonly logs: Logs,
    private readonly options: BenchOptions,
  ) {}

  /** Where its steps see the workspace. */
  get workspacePath(): string {
    return this.task.system?.workspace ?? WORKSPACE;
  }

  /** The way out that the task asks for its grader. With no sandbox, the host's own network is there. */
  openGradingProxy(): Proxy | null {
    const { gradingNetwork = "none", blocked } = this.task.spec;
    const { sandbox, settings } = this.options;
    if (gradingNetwork === "none" || sandbox.name === "none") return null;
    const only = gradingNetwork === "open" ? undefined : gradingNetwork;
    // The names that it asks for could spell out the answers.
    const note = (line: string) => this.logs.note(line, "grader");
    return openProxy({ policy: { network: "open", only, blocked }, settings, note });
  }

  /** A new folder that the sandbox's user owns, with whatever `fill` puts in it. */
  folder(name: string, fill?: (dir: string) => Promise<void>): Promise<string> {
    return this.folderAt(this.newPath(name), fill);
  }

  /** The same, in place of whatever is at that path. */
  async folderAt(dir: string, fill?: (dir: string) => Promise<void>): Promise<string> {
    await removeTree(dir);
    await mkdir(dir);
    await fill?.(dir);
    await handOver(dir, this.options.sandbox.owner);
    return dir;
  }

  /** The task's data sets and dependencies, as a step in that image gets them. The first call may take minutes. */
  provide(image?: string | null): Promise<Provided> {
    const taskImage = this.task.spec.image;
    return this.options.provisions.for(this.otherImage(image) ?? taskImage, taskImage);
  }

  async run(step: Step): Promise<JobEnd> {
    const provided = await this.provide(step.image);
    const { sandbox, limits, gpus, signal } = this.options;
    const { variables } = this.task;
    const system = this.otherImage(step.image) ? undefined : this.task.system;
    const workspace = { source: step.workspace, target: this.workspacePath, writable: true };
    const shown = Object.entries({ ASSAY_WORKSPACE: workspace, ...provided.shown, ...step.shown });
    const written = shown.flatMap(([, { source, writable }]) => (writable ? source : []));
    const held = step.roomOnTop ? await measure(written) : NOTHING;
    const used = step.counted ? await measure(step.counted) : NOTHING;
    const jobLimits: JobLimits = {
      ...limits,
      timeSec: step.timeSec,
      diskMb: Math.max(1, limits.diskMb + Math.ceil((held.bytes - used.bytes) / MB)),
      files: Math.max(1, this.fileLimit + held.entries - used.entries),
    };
    const output = this.logs.open(step.source);
    try {
      return await runJob(
        sandbox,
        {
          command: provided.prelude + step.command,
          cwd: step.cwd ?? system?.workdir ?? this.workspacePath,
          mounts: [...(system?.mounts ?? []), ...shown.map(([, mount]) => mount), ...(step.mounts ?? [])],
          variables: { ...system?.variables, ...variables.environment, ...step.variables },
          pathVariables: {
            ...(system && { ASSAY_WORKDIR: system.workdir }),
            ...Object.fromEntries(shown.map(([name, { target }]) => [name, target])),
          },
          limits: jobLimits,
          ...step.access,
          gpus: step.source === "setup" ? [] : gpus,
          image: step.image ?? this.task.spec.image,
          root: system?.root,
          keepAs: step.keepAs,
          scratch: this.newPath("job"),
        },
        { ...step.hooks, signal, onOutput: (chunk) => output.write(chunk) },
      );
    } finally {
      output.end();
    }
  }

  /** The task's starting files, set up. Whatever goes wrong here is the task's fault. */
  async startingWorkspace(at = this.newPath("workspace")): Promise<string> {
    const { environment, spec, system } = this.task;
    const copy = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    const workspace = await this.folderAt(at, async (dir) => {
      if (environment) await cp(environment, dir, { ...copy, preserveTimestamps: system !== undefined });
    });
    if (spec.setup) {
      const end = await this.run({
        source: "setup",
        command: spec.setup,
        timeSec: spec.setupTimeoutSec,
        workspace,
      });
      if (end.breach || end.exitCode !== 0) throw new Error(`The task's set-up ${describeEnd(end)}.`);
    }
    const { diskMb } = this.options.limits;
    const { bytes, entries } = await measure([workspace]);
    if (bytes > diskMb * MB || entries > this.fileLimit) {
      throw new Error(
        `The task's starting files alone pass the limit of ${diskMb} MB or ${this.fileLimit} files.`,
      );
    }
    return workspace;
  }

  /** What a saved folder may hold, beyond what it held before. */
  room(held = NOTHING): Room {
    return {
      // The limit is sampled, so a workspace may end above it through no design of the agent's.
      bytes: Math.min(held.bytes + 2 * this.options.limits.diskMb * MB, WORKSPACE_LIMITS.maxBytes),
      entries: Math.min(held.entries + this.fileLimit, WORKSPACE_LIMITS.maxFiles),
    };
  }

  /**
   * An archive, with no secret and nothing harmful, of a folder that an agent's code has touched. It changes the
   * folder, so nothing may be running in it.
   */
  async pack(dir: string, held = NOTHING): Promise<FrozenBundle> {
    const tidied = await tidyWorkspace(dir, this.room(held));
    const scrubbed = await scrubFolder(dir, this.options.scrubber);
    const frozen = await this.archive(dir);
    return { ...frozen, notices: [...tidied, ...scrubbed, ...frozen.notices] };
  }

  /** An archive of a folder as it is. */
  archive(dir: string): Promise<FrozenBundle> {
    return freezeWorkspace(
      dir,
      { scratchDir: this.options.dir, limits: WORKSPACE_LIMITS },
      this.workspacePath,
    );
  }

  /** Replaces a workspace with its packed archive. */
  async freeze(workspace: string, held: Room): Promise<FrozenBundle> {
    const frozen = await this.pack(workspace, held);
    for (const notice of frozen.notices) this.logs.note(notice);
    await removeTree(workspace);
    return frozen;
  }

  async thaw(frozen: Pick<FrozenBundle, "hash" | "archivePath" | "dispose">): Promise<string> {
    const { signal } = this.options;
    const workspace = await this.folder("workspace", (dir) =>
      unpackBundle(createReadStream(frozen.archivePath, { signal }), dir, {
        kind: "workspace",
        hash: frozen.hash,
        limits: WORKSPACE_LIMITS,
      }),
    );
    await frozen.dispose();
    return workspace;
  }

  newPath(name: string): string {
    return path.join(this.options.dir, `${++this.folders}-${name}`);
  }

  /** Null for the task's own, also as its agent has left it. */
  private otherImage(image?: string | null): string | null {
    const { spec, system } = this.task;
    return image && image !== spec.image && image !== system?.leftAs ? image : null;
  }

  private get fileLimit(): number {
    return Math.min(this.options.limits.diskMb * FILES_PER_MB, WORKSPACE_LIMITS.maxFiles);
  }
}
