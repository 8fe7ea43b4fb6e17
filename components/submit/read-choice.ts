import { AGENT_LIMITS, type BundleLimits } from "@/lib/contracts/bundle-limits";
import type { Picked } from "../ui/drop-zone";
import { childrenOf, droppedFiles } from "../ui/dropped-files";
import { archiveOfFile, archiveOfFolder, checkCount, type PickedArchive } from "./archive";

/** What is being chosen: an agent, or a task. */
export interface Wanted {
  manifest: string;
  limits: BundleLimits;
}

const AN_AGENT: Wanted = { manifest: "agent.toml", limits: AGENT_LIMITS };

/** From a file input, which gives one archive or all the files of a folder. */
async function readChosen(files: File[], { manifest, limits }: Wanted): Promise<PickedArchive> {
  const [first] = files;
  if (!first) throw new Error(`There are no files in that. Choose the folder that holds ${manifest}.`);
  if (!first.webkitRelativePath) return archiveOfFile(first, limits);
  const [folder = ""] = first.webkitRelativePath.split("/");
  const members = files.map((file) => ({ path: file.webkitRelativePath.slice(folder.length + 1), file }));
  return archiveOfFolder(`${folder}/`, members, limits);
}

/** Several things dropped together are taken as the contents of one folder. */
export async function readChoice({ entries, files }: Picked, wanted = AN_AGENT): Promise<PickedArchive> {
  const [first, ...others] = entries;
  if (!first || (first.isFile && others.length === 0)) return readChosen(files, wanted);
  const members = await droppedFiles(others.length > 0 ? entries : await childrenOf(first), (count) =>
    checkCount(count, wanted.limits),
  );
  return archiveOfFolder(
    others.length > 0 ? `${entries.length} dropped items` : `${first.name}/`,
    members,
    wanted.limits,
  );
}
