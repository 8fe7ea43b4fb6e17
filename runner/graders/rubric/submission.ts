import { realpath, stat } from "node:fs/promises";
import path from "node:path";
import stripAnsi from "strip-ansi";
import { REPRODUCE_SCRIPT } from "@/lib/contracts/graders/rubric";
import { isWithin } from "@/lib/formats/paths";
import type { RequirementType } from "@/lib/scoring/rubric";
import { isSource } from "@/lib/formats/file-kinds";
import { isCode, plainFilesIn, readTextEnds } from "./files";

/** A file that the judge may be shown. */
export interface Exhibit {
  /** From the submission's folder. */
  path: string;
  bytes: number;
  /** Where its content is. Null if only its name was kept. */
  file: string | null;
  /** The reproduction wrote it with the very bytes that the agent had left there. */
  unchanged?: boolean;
}

/** What running reproduce.sh left. */
export interface ReproductionOutput {
  /** A sentence of the runner's. */
  ending: string;
  log: string | null;
  written: Exhibit[];
}

export interface Submission {
  /** As the agent left it. */
  code: Exhibit[];
  script: string | null;
  /** Null where only the code is judged. */
  reproduction: ReproductionOutput | null;
}

/** All that the judge may see for a leaf of one type. */
export interface JudgeView {
  files: Exhibit[];
  script: boolean;
  log: boolean;
}

export function viewOf({ code, reproduction }: Submission, type: RequirementType): JudgeView {
  if (!reproduction) return { files: code, script: false, log: false };
  if (type === "Result Analysis")
    return { files: reproduction.written.filter(({ path }) => !isSource(path)), script: true, log: true };
  const files = code.filter(({ path }) => path !== REPRODUCE_SCRIPT);
  return { files, script: true, log: type === "Code Execution" };
}

/** The real path of `name`, if it is of that kind and no link leads it out of the folder. */
export async function findIn(
  dir: string,
  name: string,
  kind: "isFile" | "isDirectory",
): Promise<string | null> {
  const real = await realpath(path.join(dir, name)).catch(() => null);
  return real && isWithin(real, await realpath(dir)) && (await stat(real))[kind]() ? real : null;
}

export async function readSubmission(dir: string): Promise<Submission & { isEmpty: boolean }> {
  const files = [...(await plainFilesIn(dir))].filter(([, { size }]) => size > 0);
  const code = files
    .filter(([inner]) => isCode(inner))
    .map(([inner, { size }]) => ({ path: inner, bytes: Number(size), file: path.join(dir, inner) }));
  const script = await findIn(dir, REPRODUCE_SCRIPT, "isFile");
  return {
    code,
    script: script && ((await readTextEnds(script)) ?? ""),
    reproduction: null,
    isEmpty: code.length === 0,
  };
}

/** As a terminal would leave it: no colours, and each progress bar only in its last state. */
export const settledLog = (text: string) =>
  stripAnsi(text)
    .replaceAll("\0", "")
    .split("\n")
    .map((line) => line.split("\r").findLast((state) => state !== "") ?? "")
    .join("\n");
