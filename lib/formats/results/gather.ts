import { isRefusal, Refusal } from "@/lib/contracts/errors";
import type { ReadResults, ResultFormat } from "@/lib/contracts/results";
import { compareText } from "@/lib/scoring";
import { fieldsOf, listOf, parseJson, type Fields } from "../json";
import { decodeText } from "../text";
import { tarMembers } from "./archive/tar";
import { zipMembers } from "./archive/zip";
import { foldersOf } from "./folder";
import { isJob, isTrial, jobOf, trialOf, type HarborJob, type HarborTrial } from "./harbor-files";
import { folderAbove, isHarborByproduct, isHarborName, TRIAL_TESTS } from "./harbor-folders";
import { readTests } from "./harbor-tests";
import type { InputFile, EntryPart } from "./input";
import { isLog, logInZip, logOf, type Log } from "./inspect-files";
import { UnpackingRoom, checkSize, MAX_ARCHIVE_BYTES, MAX_ARCHIVE_DEPTH, MAX_TEXT_BYTES } from "./limits";
import { isMetrRun, metrLines, readMetr } from "./metr";
import { STATUS } from "./researchgym-folders";
import { mayHoldResults, namedAsLog, namedAsVerifierOutput, shapeOf, type Packing } from "./sniff";
import { readTable } from "./table";
import { wholeFolders, type WholeFolder } from "./whole-folders";

/** What one file turned out to be. One with no format holds no results, for the reason given. */
export type Found = { path: string } & (
  | { format: "harbor"; job?: HarborJob; trial?: HarborTrial }
  | { format: "inspect"; log: Log }
  | { format: "metr"; parts: EntryPart[]; notices: string[] }
  | WholeFolder
  | { format: "table"; table: ReadResults }
  | { format: null; reason: Refusal; meantAsTable?: boolean }
);

interface Place {
  depth: number;
  allowance: UnpackingRoom | null;
  format: ResultFormat | undefined;
}

/** Opens the files that may hold results, and the archives among them. */
export async function gather(files: InputFile[], place: Place): Promise<Found[]> {
  const paths = new Map(files.map((file) => [file.path, file]));
  const marks = wholeFolders(files);
  // What marks a folder goes first, from the top down, as it shows which other files need not be opened.
  const rank = ({ path }: InputFile) =>
    marks.has(path) || isHarborName(path) ? path.split("/").length : Number.MAX_SAFE_INTEGER;
  const wanted = files
    .filter(({ path, chosen }) => chosen || files.length === 1 || mayHoldResults(path))
    .map((file) => ({ file, rank: rank(file) }))
    .sort((a, b) => a.rank - b.rank || compareText(a.file.path, b.file.path));

  const found: Found[][] = [];
  const harborFolders = new Set<string>();
  const readWhole = new Set<string>();
  for (const { file } of wanted) {
    if (isHarborByproduct(file.path, harborFolders)) continue;
    if (readWhole.size > 0 && [...foldersOf(file.path)].some((path) => readWhole.has(path))) continue;
    const whole = await marks.get(file.path)?.();
    if (whole) {
      readWhole.add(whole.path);
      found.push([whole]);
      continue;
    }
    const items = await open(file, place);
    if (items[0]?.format === "harbor" && isHarborName(file.path)) {
      harborFolders.add(folderAbove(file.path, 1));
      const tests = paths.get(file.path.replace(/[^/]*$/, TRIAL_TESTS));
      if (tests && items[0].trial) Object.assign(items[0].trial, await readTests(tests));
    }
    found.push(items);
  }
  return found.flat();
}

async function open(file: InputFile, place: Place): Promise<Found[]> {
  const { path } = file;
  if (namedAsVerifierOutput(path)) {
    return [
      nothing(
        path,
        "is one trial's verifier output, which names no agent or task. Give the folder of its Harbor job or trial.",
      ),
    ];
  }
  checkSize(path, file.size, MAX_ARCHIVE_BYTES);
  const bytes = await file.read();
  const shape = shapeOf(bytes);
  if (shape === "zip" || shape === "gzip" || shape === "tar") return openArchive(bytes, shape, path, place);
  if (shape === "table" && namedAsLog(path) && place.format !== "table") return [misnamed(bytes, path)];
  if (shape === "table" || (place.format === "table" && shape === "metr")) return [asTable(bytes, path)];

  checkSize(path, bytes.length, MAX_TEXT_BYTES);
  const { text } = decodeText(bytes, path);
  if (shape === "metr") return [asMetr(metrLines(text, path), path)];
  return [fromJson(parseJson(text, path), path) ?? asTable(bytes, path)];
}

async function openArchive(
  bytes: Uint8Array,
  packing: Packing,
  path: string,
  place: Place,
): Promise<Found[]> {
  if (place.depth >= MAX_ARCHIVE_DEPTH) {
    throw new Refusal(
      "too-large",
      `${path} lies inside ${MAX_ARCHIVE_DEPTH} other archives, which is too deep. Unpack the outer ones.`,
    );
  }
  const allowance = place.allowance ?? new UnpackingRoom(path, bytes.length);
  const inside = { ...place, depth: place.depth + 1, allowance };
  if (packing !== "zip") return gather(await tarMembers(bytes, path, allowance), inside);
  const members = zipMembers(bytes, path, allowance);
  const log = await logInZip(members, path);
  if (log) return [{ path, format: "inspect", log }];
  if (/\.(xlsx|ods)$/i.test(path)) return [nothing(path, "is a spreadsheet. Save it as CSV.")];
  return gather(members, inside);
}

/** Null for what may be rows of a table. */
function fromJson(value: unknown, path: string): Found | null {
  const rows = Array.isArray(value) ? listOf(value) : [value];
  if (isMetrRun(rows[0])) {
    return asMetr(
      rows.map((value, index) => ({ place: `run ${index + 1}`, value })),
      path,
    );
  }
  const file = fieldsOf(value);
  if (isTrial(file)) return { path, format: "harbor", trial: trialOf(file, path) };
  if (isJob(file)) return { path, format: "harbor", job: jobOf(file, path) };
  if (isLog(file)) return { path, format: "inspect", log: logOf(file, listOf(file.samples), path) };
  const isRow = Object.keys(fieldsOf(rows[0])).some((key) => /^\s*(entry|score)\s*$/i.test(key));
  return isRow && !("sub_tasks" in file) ? null : nothing(path, describe(file));
}

function describe(file: Fields): string {
  if (typeof file.schema_version === "string" && file.schema_version.startsWith("ATIF")) {
    return "is an ATIF trajectory, which holds no score. Give the folder of its Harbor job or trial.";
  }
  if ("sub_tasks" in file) return `is a rubric tree. "assay rubric score" reads those.`;
  if ("reviews" in file) return "holds a paper's reviews. Give the paper's folder, named TOPIC_trialN.";
  if ("task_dir" in file) return `describes a run. Give the run's folder, with its ${STATUS}.`;
  if ("jobs_dir" in file || "trials_dir" in file) {
    return "is a Harbor configuration, which holds no score. Give the folder that it is in.";
  }
  return "is JSON, but not a Harbor result, an Inspect log, METR runs or rows of a table of runs.";
}

const nothing = (path: string, reason: string): Found => ({
  path,
  format: null,
  reason: new Refusal("invalid", `${path} ${reason}`),
});

/** Among other files, an emptied log must stop the reading rather than be passed over. */
function misnamed(bytes: Uint8Array, path: string): Found {
  const found = asTable(bytes, path);
  if (found.format) return found;
  const fault = bytes.length === 0 ? "is empty" : "is damaged: its content is not what its name says";
  throw new Refusal(
    "invalid",
    `${path} ${fault}. Copy it again, once the program that writes it has finished.`,
  );
}

function asMetr(rows: Parameters<typeof readMetr>[0], path: string): Found {
  const notices: string[] = [];
  return { path, format: "metr", parts: readMetr(rows, path, notices), notices };
}

function asTable(bytes: Uint8Array, path: string): Found {
  try {
    return { path, format: "table", table: readTable(bytes, path) };
  } catch (reason) {
    if (!isRefusal(reason)) throw reason;
    return { path, format: null, reason, meantAsTable: true };
  }
}
