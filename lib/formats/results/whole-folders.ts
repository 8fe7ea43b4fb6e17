import { foldersAt, type InputFolder } from "./folder";
import { folderAbove } from "./harbor-folders";
import type { InputFile } from "./input";
import { openPaperFolder, type PaperFolder } from "./researcharena";
import { marksPaperFolder } from "./researcharena-folders";
import type { RunFolder } from "./researchgym-files";
import { isRunFolder, mattersInRunFolder, METADATA, STATUS } from "./researchgym-folders";

/** A folder that is one run. Its other files are never results of their own. */
export type WholeFolder = { path: string } & (
  { format: "papers"; folder: PaperFolder } | { format: "run-folders"; folder: RunFolder }
);

/** Where a folder with these names in it is one run, the test of which paths inside it are worth listing. */
export const sieveOf = (names: readonly string[]) => (isRunFolder(names) ? mattersInRunFolder : undefined);

/** By the path of each file whose name suggests such a folder: what reads it, or gives null if it is none. */
export function wholeFolders(files: readonly InputFile[]): Map<string, () => Promise<WholeFolder | null>> {
  const paths = new Set(files.map(({ path }) => path));
  const marksRun = (path: string) =>
    path.endsWith(`/${METADATA}`) && paths.has(`${folderAbove(path, 1)}/${STATUS}`);
  const marks = [...paths].filter((path) => marksPaperFolder(path) || marksRun(path));
  const folders = foldersAt(
    marks.map((path) => folderAbove(path, 1)),
    files,
  );
  return new Map(marks.map((mark) => [mark, () => open(folders.get(folderAbove(mark, 1))!, mark)]));
}

async function open(folder: InputFolder, mark: string): Promise<WholeFolder | null> {
  const { path } = folder;
  if (marksPaperFolder(mark)) return { path, format: "papers", folder: await openPaperFolder(folder) };
  // It brings a JSONPath engine, which no other format needs.
  const run = await (await import("./researchgym-files")).openRunFolder(folder);
  return run && { path, format: "run-folders", folder: run };
}
