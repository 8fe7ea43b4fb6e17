import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, constants, fchownSync, openSync } from "node:fs";
import { Socket } from "node:net";
import { constants as system } from "node:os";
import path from "node:path";
import type { Readable, Writable } from "node:stream";
import { secretNameSchema } from "@/lib/contracts/secrets";
import { shellWord } from "@/lib/formats/shell";
import type { Owner } from "../files/owner";
import { coverInherited } from "./inherited";
import { asEnvironment, lastLines, runProgram } from "./program";
import type { Launch, ProgramEnd } from "./sandbox";

/**
 * The first process of every sandbox. It says that it is up, which tells a sandbox that would not start from
 * a command that failed. It waits while limits are put in place, and again at the end while usage is read.
 * If the runner has gone by then, its input is closed and it exits. Short of memory, the kernel is to pick the
 * command first, since a container's cgroup and its count of such kills go with this process.
 */
const SCRIPT = `
echo assay:ready >&2
read -r assay_secrets || exit 1
assay_newline='
'
(echo 1000 2>/dev/null >/proc/self/oom_score_adj; eval "$assay_secrets"; exec /bin/sh -c "$1" </dev/null 2>&1)
echo "assay:exit $?" >&2
read -r _
`;

export const entryFor = (command: string) => ["/bin/sh", "-c", SCRIPT, "assay", command];

/**
 * Secrets go in on the first process's input. On a command line any user of the host could read them, and in
 * the launcher's environment a name such as LD_PRELOAD would act on a program outside the sandbox.
 */
function exportLine(secrets: Record<string, string>): string {
  const pairs = Object.entries(secrets).map(([name, value]) => {
    const quoted = shellWord(value).replaceAll("\n", `'"$assay_newline"'`);
    return `${secretNameSchema.parse(name)}=${quoted}`;
  });
  return pairs.length > 0 ? `export ${pairs.join(" ")}\n` : "\n";
}

/** While a promise that it gives is pending, the command's output is not read, and so the command waits. */
export type OnOutput = (chunk: Buffer) => unknown;

export interface FirstProcess {
  child: ChildProcess;
  ready: Promise<void>;
  /** The command's exit code. */
  commandEnded: Promise<number>;
  ended: Promise<ProgramEnd>;
  outputEnded: Promise<void>;
  /** What the launched program itself has said. */
  complaints(): string;
  proceed(secrets: Record<string, string>): void;
  /** Reads what output is left, whoever asks to wait. That is no more than a pipe holds. */
  drain(): void;
  dispose(): void;
}

export async function startFirstProcess(
  launch: Launch,
  { scratch, owner, onOutput }: { scratch: string; owner: Owner | null; onOutput: OnOutput },
): Promise<FirstProcess> {
  const pipe = process.platform === "linux" ? await openPipe(path.join(scratch, "output"), owner) : null;
  let child: ChildProcess;
  try {
    child = spawn(launch.program, launch.args, {
      env: asEnvironment(launch.env),
      cwd: launch.cwd,
      stdio: [
        "pipe",
        pipe?.writer ?? "pipe",
        "pipe",
        launch.reportsOnPipe ? "pipe" : "ignore",
        launch.input ? "pipe" : "ignore",
        launch.onChannel ? "ipc" : "ignore",
        ...coverInherited(6),
      ],
      // Ctrl-C at the runner's terminal must not look like the command's own crash.
      detached: true,
    });
  } catch (error) {
    pipe?.reader.destroy();
    throw error;
  } finally {
    if (pipe) closeSync(pipe.writer);
  }

  launch.onChannel?.(child);

  let said = "";
  const hear = (pattern: RegExp) =>
    new Promise<RegExpExecArray>((resolve) => {
      child.stderr?.on("data", () => {
        const match = pattern.exec(said);
        if (match) resolve(match);
      });
    });
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (said = (said + text).slice(-4096)));
  // These fail only if the program has ended, which `ended` reports.
  for (const stream of child.stdio) stream?.on("error", () => undefined);
  if (launch.input) (child.stdio[4] as Writable | undefined)?.end(launch.input);

  const output = pipe?.reader ?? child.stdout;
  let draining = false;
  const resume = () => void output?.resume();
  output
    ?.on("error", () => undefined)
    .on("data", (chunk: Buffer) => {
      const busy = onOutput(chunk);
      if (!(busy instanceof Promise)) return;
      if (!draining) output.pause();
      busy.then(resume, resume);
    });

  return {
    child,
    ready: hear(/assay:ready\n/).then(() => undefined),
    commandEnded: hear(/assay:exit (\d{1,3})\n/).then((match) => Number(match[1])),
    ended: new Promise((resolve) => {
      child.on("error", (error) => {
        said += error.message;
        resolve({ code: 127, signalled: false });
      });
      child.on("exit", (code, signal) =>
        resolve({ code: code ?? 128 + system.signals[signal ?? "SIGKILL"], signalled: code === null }),
      );
    }),
    outputEnded: Promise.all([closed(output), closed(child.stderr)]).then(() => undefined),
    complaints: () => lastLines(said.replace(/assay:.*\n/g, "")),
    proceed: (secrets) => void child.stdin?.write(exportLine(secrets)),
    drain() {
      draining = true;
      resume();
    },
    dispose: () => [output, ...child.stdio].forEach((stream) => stream?.destroy()),
  };
}

const closed = (stream: Readable | null) =>
  new Promise((resolve) => (stream ? stream.on("close", resolve) : resolve(undefined)));

/** What Node calls a pipe is a socket, and on Linux `echo > /dev/stderr` cannot open one of those. */
async function openPipe(file: string, owner: Owner | null) {
  await runProgram("mkfifo", ["-m", "600", file]);
  const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  if (owner) fchownSync(fd, owner.uid, owner.gid);
  const writer = openSync(file, constants.O_WRONLY);
  return { reader: new Socket({ fd, readable: true, writable: false }), writer };
}
