import {
  BENCHMARK_MANIFEST,
  benchmarkManifestSchema,
  type BenchmarkManifest,
} from "@/lib/contracts/benchmark";
import type { CatalogContent, CatalogEntry } from "@/lib/contracts/catalog";
import { Refusal } from "@/lib/contracts/errors";
import { parseFields } from "../fields";
import { readToml } from "../toml";
import { quote } from "../wording";
import { ABOUT, readAbout, readVocabulary } from "./about";
import { readEntries } from "./entries";
import { Known } from "./known";
import { addRuns } from "./runs";
import { readDescribedTasks, type DescribedTask } from "./tasks";

/** A benchmark's folder in the catalog. `files` is by path within it. */
export interface CatalogFolder {
  path: string;
  files: ReadonlyMap<string, Uint8Array>;
}

const [TASKS, ENTRIES, RUNS] = ["tasks.toml", "entries.toml", "runs.csv"];
const DATA_FILES = new Known("catalog file", [BENCHMARK_MANIFEST, ABOUT, TASKS, ENTRIES, RUNS]);

/** A file's table and its name in messages. The table is undefined where the folder has no such file. */
function open({ path, files }: CatalogFolder, name: string): [unknown, string] {
  const bytes = files.get(name);
  return [bytes && readToml(bytes, `${path}/${name}`), `${path}/${name}`];
}

export function readManifest(folder: CatalogFolder): BenchmarkManifest {
  const [file, name] = open(folder, BENCHMARK_MANIFEST);
  if (!file) throw new Refusal("invalid", `${name} is missing. Each folder of the catalog is a benchmark.`);
  return parseFields(benchmarkManifestSchema, file, name);
}

/** `runnable` are the tasks of its tasks folder. With none, they are those that tasks.toml describes. */
export function readCatalogFolder(folder: CatalogFolder, runnable: readonly DescribedTask[] = []) {
  const manifest = readManifest(folder);
  const refuse = (problem: string) => new Refusal("invalid", `${folder.path}: ${problem}.`);
  for (const name of folder.files.keys()) {
    const problem = /^[^/]*\.(toml|csv)$/.test(name) && DATA_FILES.problem(name);
    if (problem) throw refuse(problem);
  }
  if (folder.files.has(TASKS) === runnable.length > 0)
    throw refuse(`it needs either ${TASKS} or a tasks folder, and not both`);

  const [aboutFile, aboutName] = open(folder, ABOUT);
  const vocabulary = readVocabulary(aboutFile ?? {}, aboutName);
  const described = runnable.length > 0 ? [] : readDescribedTasks(...open(folder, TASKS), vocabulary);
  const tasks = [...runnable, ...described];
  const taskNames = new Known(
    "task",
    tasks.map(({ slug }) => slug),
  );
  const about = aboutFile ? readAbout(aboutFile, aboutName, vocabulary, taskNames) : null;

  const tracks = new Map(
    manifest.tracks.map(({ slug, ...track }, position) => [slug, { ...track, position }]),
  );
  const [entriesFile = { entries: [] }, entriesName] = open(folder, ENTRIES);
  const written = readEntries(entriesFile, entriesName, vocabulary, tasks, new Known("track", tracks.keys()));
  const runs = folder.files.get(RUNS);
  if (runs) addRuns(runs, `${folder.path}/${RUNS}`, written, tasks, vocabulary.measures);
  const empty = [...written.entries].find(([, entry]) => hasNoFigures(entry));
  if (empty)
    throw refuse(`the entry ${quote(empty[0])} has neither rows in ${RUNS} nor aggregates in ${ENTRIES}`);

  const { name, summary, defaultStat, runsPerTask, rules, position, admission } = manifest;
  const content: CatalogContent = {
    settings: { name, summary, defaultStat, runsPerTask, about },
    tracks: Object.fromEntries(tracks),
    entries: Object.fromEntries(written.entries),
  };
  return { rules, admission, position, described, content };
}

const hasNoFigures = ({ outside, runs }: CatalogEntry) => !outside.reported && Object.keys(runs).length === 0;
