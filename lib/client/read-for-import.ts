import { Refusal } from "@/lib/contracts/errors";
import { whyTooLarge } from "@/lib/contracts/import-limits";
import type { ReadResults } from "@/lib/contracts/results";
import { readResults, type InputFile, type ReadOptions } from "@/lib/formats/results";
import { scrubResults } from "@/lib/formats/results/scrub";

/** All that may leave this machine. The portal scrubs names too, but by then a key in one has been sent. */
export async function readForImport(files: InputFile[], options: ReadOptions): Promise<ReadResults> {
  const read = await readResults(files, options);
  const tooLarge = whyTooLarge(read.results);
  if (tooLarge) throw new Refusal("too-large", `${tooLarge}.`);
  const { results, notices } = scrubResults(read.results);
  return { results, notices: [...read.notices, ...notices] };
}
