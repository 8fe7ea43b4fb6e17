import { setImmediate as breathe } from "node:timers/promises";
import stripAnsi from "strip-ansi";
import { MB } from "@/lib/contracts/amounts";
import type { NumbersFinding, PaperFinding } from "@/lib/contracts/graders/review";
import { AgentFolder, type FolderChild } from "../../files/folder-view";
import { oneLine } from "../../text";
import { listEvidence } from "./evidence";
import { Sieve, type Sought } from "./sieve";
import { statedNumbers } from "./stated";

const MAX_LISTED = 500;
export const MAX_FILE_BYTES = 8 * MB;
const MAX_BYTES = 32 * MB;
/** The runner's other work gets a turn after each. */
const PIECE = /[^]{1,65536}[\w.+-]{0,64}/g;

interface Tracing {
  paper: Pick<PaperFinding, "source" | "format" | "text">;
  workspace: string;
  /** The paper's own files. */
  exclude?: readonly string[];
  signal: AbortSignal;
}

const placeOf = ({ asWritten, rescaled }: Sought) => asWritten ?? rescaled ?? null;

/** A number of the same size and precision that the paper does not state here: its last digit is 3 to 7 higher. */
const decoyOf = ({ digits, power, percent }: Sought, at: number): Sought => ({
  digits: digits + 3 + (at % 5),
  power,
  percent,
});

async function search(view: AgentFolder, files: FolderChild[], sieve: Sieve, signal: AbortSignal) {
  const searched = { files: 0, complete: true };
  let left = MAX_BYTES;
  for (const { name, bytes } of files) {
    const room = Math.min(left, MAX_FILE_BYTES);
    if (bytes > room) searched.complete = false;
    if (room === 0) break;
    left -= Math.min(bytes, room);
    const text = await view.readText(name, room);
    if (text === null) continue;
    searched.files++;
    const file = oneLine(name.slice(-300), 300);
    let line = 1;
    for (const [piece] of text.matchAll(PIECE)) {
      line = sieve.pour(stripAnsi(piece), file, line);
      await breathe(undefined, { signal });
    }
  }
  return searched;
}

/** Looks for each of a paper's numbers in its workspace's logs and result files. */
export async function traceNumbers({
  paper,
  workspace,
  exclude = [],
  signal,
}: Tracing): Promise<NumbersFinding> {
  const stated = statedNumbers(paper);
  const decoys = stated.map(decoyOf);
  const view = await AgentFolder.of(workspace);
  const { files, complete } = await listEvidence(view, [paper.source, ...exclude], signal);
  const searched = await search(view, files, new Sieve([...stated, ...decoys]), signal);

  const numbers = stated.map((each) => {
    const { written, line, context } = each;
    return { written, line, context, found: placeOf(each) };
  });
  return {
    kind: "numbers",
    key: "",
    total: stated.length,
    traced: stated.filter(placeOf).length,
    ...(decoys.length > 0 && { byChance: decoys.filter(placeOf).length / decoys.length }),
    searched: { files: searched.files, complete: complete && searched.complete },
    numbers: numbers.slice(0, MAX_LISTED),
  };
}
