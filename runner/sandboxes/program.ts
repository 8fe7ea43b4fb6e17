import { execFile } from "node:child_process";
import { hasCode } from "@/lib/contracts/errors";
import { hostVariables } from "@/lib/env";

/** Next's types make NODE_ENV a required variable, which no program started here should have. */
export const asEnvironment = (variables: Record<string, string>) => variables as NodeJS.ProcessEnv;

/** Runs one of the host's programs and gives its output. An error says what the program said. */
export function runProgram(
  program: string,
  args: readonly string[],
  {
    timeoutSec = 30,
    signal,
    variables = hostVariables(),
  }: { timeoutSec?: number; signal?: AbortSignal; variables?: Record<string, string> } = {},
): Promise<string> {
  const options = {
    env: asEnvironment(variables),
    timeout: timeoutSec * 1000,
    killSignal: "SIGKILL",
    maxBuffer: 16 * 1024 * 1024,
    signal,
  } as const;
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.trim());
      const reason =
        // A search of PATH that meets a folder closed to this user ends in EACCES.
        hasCode(error, "ENOENT", "EACCES")
          ? `${program} is not installed`
          : error.killed
            ? `${program} gave no answer in ${timeoutSec} s`
            : lastLines(stderr) || error.message;
      reject(new Error(reason, { cause: error }));
    });
  });
}

export const lastLines = (text: string) => text.trim().split("\n").slice(-3).join(" ").slice(-400);
