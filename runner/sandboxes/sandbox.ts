import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { MB } from "@/lib/contracts/amounts";
import type { SandboxName } from "@/lib/contracts/protocol";
import type { Owner } from "../files/owner";
import type { Device } from "../gpus/discover";
import type { ImageStore } from "../images/store";
import type { Thaw } from "../limits/freeze";
import type { Watched } from "../limits/watch";

export interface Mount {
  /** A path on the host, with no links in it. */
  source: string;
  target: string;
  writable: boolean;
}

export interface JobLimits {
  timeSec: number;
  cpus: number;
  memoryMb: number;
  diskMb: number;
  files: number;
  processes: number;
}

/** A port on the sandbox's own loopback, whose connections the runner answers. */
export interface Door {
  port: number;
  accept(socket: Socket): void;
}

/** One command in one fresh sandbox. */
export interface Job {
  command: string;
  cwd: string;
  mounts: Mount[];
  variables: Record<string, string>;
  /** Variables that name the target of a mount. With no sandbox they get its source instead. */
  pathVariables: Record<string, string>;
  /** Variables that no command line on the host may show. */
  secrets?: Record<string, string>;
  doors?: Door[];
  gpus?: Device[];
  limits: JobLimits;
  image: string | null;
  /** It runs as root, and can write anywhere in its container. Only for a sandbox that has `images`. */
  root?: boolean;
  /** The name of an image to make of its container, once its processes have ended. */
  keepAs?: string;
  /** A folder for this job alone, which is made for it and removed after it. */
  scratch: string;
}

/** How the launched program ended, with the code in the shell's convention. */
export interface ProgramEnd {
  code: number;
  signalled: boolean;
}

/** A started sandbox whose first process is waiting to run the command. */
export interface StartedSandbox extends Watched {
  /** Ends every process in it. */
  kill(): Promise<void>;
  /** Stops every process of the command where it stands. */
  freeze(): Promise<Thaw>;
  /**
   * Whether the launched program ended for a reason outside the sandbox. The command can trace the first process
   * and make it say or exit with anything, so neither is evidence.
   */
  wasLost(end: ProgramEnd): Promise<boolean>;
  /** For a tree that the host cannot see: whether, as it turns out, it ran out of memory. */
  ranOutOfMemory?(): Promise<boolean>;
}

export interface Launch {
  program: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  /** Whether the program is given a pipe as descriptor 3. */
  reportsOnPipe?: boolean;
  /** What it can read from descriptor 4. */
  input?: Buffer | null;
  /** If set, the program gets a channel as descriptor 5, and this is called as soon as it is spawned. */
  onChannel?: (child: ChildProcess) => void;
  /** Called once the first process is waiting, so that no limit is put in place late. */
  attach(child: ChildProcess): Promise<StartedSandbox>;
  /** Called once a command that ran has ended, with all its processes. */
  finish?(): Promise<void>;
  /** Called last, whether or not the sandbox started. */
  dispose(): Promise<void>;
}

export interface Sandbox {
  readonly name: SandboxName;
  /** Whose the mounted files must be; null for the runner's own user. */
  readonly owner: Owner | null;
  /** What each limit rests on here, for the operator. */
  readonly summary: string;
  /** Present if it runs images. */
  readonly images?: ImageStore;
  /** Makes the runner the owner of what a job that ran as root has left in these folders. */
  takeBack?(folders: string[]): Promise<void>;
  /** Makes a task's image ready, or throws with the reason that it cannot be used. */
  prepareImage(image: string, signal: AbortSignal): Promise<void>;
  /** `entry` is the command line of the sandbox's first process. */
  launch(job: Job, entry: string[]): Promise<Launch>;
  close(): Promise<void>;
}

export interface SandboxSettings {
  /** Tells this runner's cgroups and containers from those of others, and is the same after a restart. */
  tag: string;
  /** Who runs the commands when the runner is root. */
  unprivileged: Owner;
  /** Where the ids begin that a container's users have on the host, if a job runs as root. */
  firstMappedId: number;
  image: string | null;
  /** Host folders to show, beyond the system's. */
  folders: readonly string[];
  /** Host folders never to show. */
  hidden: readonly string[];
}

/** Where a task with no environment of its own has its workspace. See `Bench.workspacePath`. */
export const WORKSPACE = "/app";
export const AGENT = "/agent";
export const SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
export const TEMP = "/tmp";

export const USER = "agent";

export const BASE_VARIABLES = { HOME: TEMP, TMPDIR: TEMP, LANG: "C.UTF-8", USER, LOGNAME: USER };

/** Just over the disk limit, so that a file which the kernel cuts short is also seen to have passed it. */
export const fileSizeCap = (limits: JobLimits) => (limits.diskMb + 1) * MB;

/** The sandbox's first process is ours, and is not charged to the command. */
export const processCap = (limits: JobLimits) => limits.processes + 1;

export const isRoot = () => process.getuid?.() === 0;
