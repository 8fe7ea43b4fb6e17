import type { ResultEntry, ResultFormat } from "@/lib/contracts/results";

/** A file on disk, in a browser or in an archive. `read` is called only if its content is needed. */
export interface InputFile {
  /** With `/` between folders. Messages name the file by it. */
  path: string;
  size: number;
  /** It was picked itself and not found in a folder, so it is opened whatever its name. */
  chosen?: boolean;
  read(): Promise<Uint8Array>;
}

export interface ReadOptions {
  /** A name for the one entry that the files hold. */
  entry?: string | undefined;
  /** Reads this format alone. */
  format?: ResultFormat | undefined;
  /** Which reward or scorer is the score, where Harbor or Inspect recorded several. */
  metric?: string | undefined;
}

/** One entry's runs from one job, log or file, with the totals that it states for just those runs. */
export interface EntryPart {
  path: string;
  entry: ResultEntry;
}

export const FORMAT_NAMES: Record<ResultFormat, string> = {
  table: "a table of runs",
  harbor: "a Harbor result",
  inspect: "an Inspect log",
  metr: "a file of METR runs",
  papers: "a reviewed paper",
  "run-folders": "a run's folder",
};

export const WHAT_IS_READ =
  "Give a table of runs, a Harbor job's folder, Inspect logs or METR runs. Folders of reviewed papers and of runs are read too.";
