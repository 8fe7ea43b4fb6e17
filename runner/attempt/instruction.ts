import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { counted } from "@/lib/contracts/amounts";
import type { Limits } from "@/lib/contracts/protocol";
import type { Bench } from "./bench";

/** The path of the task's instruction. Its text may state limits, so a track that outranks them adds its own. */
export async function instructionFor(bench: Bench, limits: Limits): Promise<string> {
  const { instruction } = bench.task;
  if (!limits.overridesTasks && !limits.extends) return instruction;
  const own = [
    `${counted(limits.timeSec, "second")} of work in all`,
    counted(limits.cpus, "CPU"),
    `${limits.memoryMb} MB of memory`,
    `$${limits.budgetUsd} of model use in all`,
  ];
  const closing = `\nOn this track the limits are: ${own.join("; ")}. They replace any stated above.\n`;
  const text = Buffer.concat([await readFile(instruction), Buffer.from(closing)]);
  const name = path.basename(instruction);
  return path.join(await bench.folder("instruction", (dir) => writeFile(path.join(dir, name), text)), name);
}
