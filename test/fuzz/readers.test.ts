import fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "@/lib/contracts/errors";
import { asBytes } from "@/lib/formats/results/testing/files";
import { fuzzing } from "@/lib/formats/testing/fuzzing";
import { damaged, edits } from "./damage";
import { PAPER_READERS } from "./paper-readers";
import { RESULT_READERS } from "./result-readers";
import { TASK_READERS } from "./task-readers";

const MAX_MESSAGE_CHARS = 3000;
/** The words of Node, V8 and zod. A damaged archive quotes its unpacker, after our own words. */
const NOT_OURS =
  /undefined|\[object |Cannot (read|convert)|is not a function|call stack|(?<!tar reports ")Unexpected (token|end)|in JSON at|\bE[A-Z]{4,}:|Invalid (input|string|key|option|URL|ISO|discriminator)|Too (big|small)/;

function faultOf(error, names) {
  if (!isRefusal(error)) return "It is no refusal";
  if (error.message.length > MAX_MESSAGE_CHARS) return "It is too long";
  if (/[\p{Cc}\p{Cs}\u202e]/u.test(error.message)) return "It is not one printable line";
  if (names && !error.message.includes(names)) return "It does not name the file";
  return NOT_OURS.exec(error.message)?.[0] ?? null;
}

test.each([...RESULT_READERS, ...TASK_READERS, ...PAPER_READERS])(
  "damaged, and read or clearly refused: %s",
  { timeout: fuzzing(180_000).numRuns },
  async (name, sample, read, runs) => {
    const files = asBytes(sample);
    await read(files);
    // One of each kind.
    const faults = new Map();
    for (const chosen of fc.sample(edits, fuzzing(runs))) {
      const given = damaged(files, chosen);
      try {
        await read(given);
      } catch (error) {
        const fault = faultOf(error, name in files && name);
        const told = isRefusal(error) ? error.message : error.stack;
        if (fault)
          faults.set(
            `${fault}: ${told.slice(0, 25)}`,
            `${fault}: ${JSON.stringify(told.slice(0, 500))} after ${chosen}`,
          );
      }
    }
    expect([...faults.values()].slice(0, 8)).toEqual([]);
  },
);
