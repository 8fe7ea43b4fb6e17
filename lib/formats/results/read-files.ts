import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import type { ReadResults, ResultEntry, ResultFormat } from "@/lib/contracts/results";
import { quoteNames } from "./figures";
import { gather, type Found } from "./gather";
import { readHarbor } from "./harbor";
import { FORMAT_NAMES, WHAT_IS_READ, type InputFile, type EntryPart, type ReadOptions } from "./input";
import { readInspect } from "./inspect";
import { checkFileCount } from "./limits";
import { mergeParts } from "./merge";
import { readPapers } from "./researcharena";
import { readRunFolders } from "./researchgym";
import { scrubResults } from "./scrub";

const MAX_NOTICES = 20;

export async function readFiles(files: InputFile[], options: ReadOptions): Promise<ReadResults> {
  checkFileCount("The folder", files.length);
  const notices: string[] = [];
  const found = await gather(files, { depth: 0, allowance: null, format: options.format });
  const format = chooseFormat(found, files, options.format);
  const chosen = found.filter((item) => item.format === format);
  const skipped = found.filter((item) => item.format !== format).map(({ path }) => path);
  if (skipped.length > 0) notices.push(`Left out, as not ${FORMAT_NAMES[format]}: ${quoteNames(skipped)}.`);

  const entries = renamed(mergeParts(partsOf(format, chosen, options, notices), notices), options.entry);
  const read =
    format === "table" ? { results: { format, entries }, notices: [] } : scrubResults({ format, entries });
  return { results: read.results, notices: shortened([...new Set([...read.notices, ...notices])]) };
}

function chooseFormat(found: Found[], files: InputFile[], wanted: ResultFormat | undefined): ResultFormat {
  const readable = found.filter((item) => item.format !== null);
  const unreadable = found.filter((item) => item.format === null);
  const format = wanted ?? readable[0]?.format;
  // Beside logs, a stray CSV is passed over. Beside other tables it is a table with a fault.
  const faultyTable = unreadable.find(({ meantAsTable }) => meantAsTable);
  if (faultyTable && (format ?? "table") === "table") throw faultyTable.reason;

  const first = readable.find((item) => item.format === format);
  const other = readable.find((item) => item.format !== format);
  if (first && other && !wanted) {
    throw new Refusal(
      "invalid",
      `${first.path} is ${FORMAT_NAMES[first.format]} and ${other.path} is ${FORMAT_NAMES[other.format]}. Read one format at a time.`,
    );
  }
  if (first) return first.format;
  if (other && wanted) {
    throw new Refusal(
      "invalid",
      `${other.path} is ${FORMAT_NAMES[other.format]}, not ${FORMAT_NAMES[wanted]}.`,
    );
  }
  if (unreadable[0]) throw unreadable[0].reason;
  const roots = new Set(files.map(({ path }) => path.split("/")[0] ?? path));
  throw new Refusal(
    "invalid",
    `There are no results in ${roots.size > 0 ? quoteNames(roots) : "an empty folder"}. ${WHAT_IS_READ}`,
  );
}

function partsOf(
  format: ResultFormat,
  found: Found[],
  { metric, entry }: ReadOptions,
  notices: string[],
): EntryPart[] {
  if (format === "harbor") {
    const files = found.filter((item) => item.format === "harbor");
    const jobs = files.flatMap(({ job }) => job ?? []);
    const trials = files.flatMap(({ trial }) => trial ?? []);
    return readHarbor(jobs, trials, metric, notices);
  }
  if (format === "inspect") {
    const logs = found.filter((item) => item.format === "inspect").map(({ log }) => log);
    return readInspect(logs, metric, notices);
  }
  if (metric !== undefined) {
    throw new Refusal(
      "invalid",
      `A metric can be chosen in Harbor and Inspect results, not in ${FORMAT_NAMES[format]}.`,
    );
  }
  if (format === "papers") {
    const folders = found.filter((item) => item.format === "papers").map(({ folder }) => folder);
    return readPapers(folders, entry, notices);
  }
  if (format === "run-folders") {
    const folders = found.filter((item) => item.format === "run-folders").map(({ folder }) => folder);
    return readRunFolders(folders, entry, notices);
  }
  return found.flatMap((item) => {
    if (item.format === "metr") notices.push(...item.notices);
    if (item.format !== "table") return item.format === "metr" ? item.parts : [];
    notices.push(...item.table.notices);
    return item.table.results.entries.map((entry) => ({ path: item.path, entry }));
  });
}

function renamed(entries: ResultEntry[], name: string | undefined): ResultEntry[] {
  if (name === undefined) return entries;
  if (name.trim() === "") throw new Refusal("invalid", "The entry's name must not be empty.");
  if (entries.length === 1) return entries.map((entry) => ({ ...entry, name: name.trim() }));
  throw new Refusal(
    "invalid",
    `One name cannot be given to ${entries.length} entries: ${quoteNames(entries.map((entry) => entry.name))}. Leave the name out, or read one entry's files at a time.`,
  );
}

function shortened(notices: string[]): string[] {
  if (notices.length <= MAX_NOTICES) return notices;
  const more = counted(notices.length - MAX_NOTICES + 1, "more notice");
  return [...notices.slice(0, MAX_NOTICES - 1), `And ${more}. Read fewer files at a time to see them all.`];
}
