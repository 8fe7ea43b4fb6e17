import type { Picked } from "../ui/drop-zone";
import { childrenOf, filesUnder } from "../ui/dropped-files";
import { archiveOfFile, archiveOfFolder, checkCount, type Archive } from "./archive";

/** From a file input, which gives one archive or all the files of a folder. */
async function readChosen(files: File[]): Promise<Archive> {
  const [first] = files;
  if (!first) throw new Error("There are no files in that. Choose the folder that holds agent.toml.");
  if (!first.webkitRelativePath) return archiveOfFile(first);
  const [folder = ""] = first.webkitRelativePath.split("/");
  const members = files.map((file) => ({ path: file.webkitRelativePath.slice(folder.length + 1), file }));
  return archiveOfFolder(`${folder}/`, members);
}

/** Several things dropped together are taken as the contents of one folder. */
export async function readChoice({ entries, files }: Picked): Promise<Archive> {
  const [first, ...others] = entries;
  if (!first || (first.isFile && others.length === 0)) return readChosen(files);
  const members = await filesUnder(others.length > 0 ? entries : await childrenOf(first), checkCount);
  return archiveOfFolder(others.length > 0 ? `${entries.length} dropped items` : `${first.name}/`, members);
}
