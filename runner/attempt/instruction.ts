import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { counted } from "@/lib/contracts/amounts";
import type { Limits } from "@/lib/contracts/protocol";
import type { Bench } from "./bench";

/** The path of the task's instruction, with what the track adds to it. */
export async function instructionFor(bench: Bench, limits: Limits): Promise<string> {
  const { instruction, hint } = bench.task;
  const added = [
    ...(limits.hint && hint ? [Buffer.from("\n## Hint\n\n"), await readFile(hint)] : []),
    ...(limits.overridesTasks || limits.extends ? [Buffer.from(describeLimits(limits))] : []),
  ];
  if (added.length === 0) return instruction;
  const text = Buffer.concat([await readFile(instruction), ...added]);
  const name = path.basename(instruction);
  return path.join(await bench.folder("instruction", (dir) => writeFile(path.join(dir, name), text)), name);
}

/** An instruction may state limits, so a track that outranks them adds its own. */
function describeLimits(limits: Limits): string {
  const own = [
    `${counted(limits.timeSec, "second")} of work in all`,
    counted(limits.cpus, "CPU"),
    `${limits.memoryMb} MB of memory`,
    `$${limits.budgetUsd} of model use in all`,
  ];
  return `\nOn this track the limits are: ${own.join("; ")}. They replace any stated above.\n`;
}
