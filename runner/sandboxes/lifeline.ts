import { spawn } from "node:child_process";
import { once } from "node:events";
import { hostVariables } from "@/lib/env";
import { asEnvironment } from "./program";

/**
 * Has a shell outside the sandbox run `script` should the runner die, even by SIGKILL: the kernel then closes
 * the pipe that the shell is reading. Resolves with what calls that off.
 */
export async function onRunnerDeath(script: string, args: readonly string[]): Promise<() => void> {
  const shell = spawn("/bin/sh", ["-c", `read -r _ && exit\n${script}`, "assay-lifeline", ...args], {
    env: asEnvironment(hostVariables()),
    cwd: "/",
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  await once(shell, "spawn");
  shell.stdin.on("error", () => undefined);
  return () => void shell.stdin.end("\n");
}
