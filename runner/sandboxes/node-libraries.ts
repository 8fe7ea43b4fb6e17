import { realpathSync } from "node:fs";
import path from "node:path";

interface Report {
  excludeNetwork?: boolean;
  getReport(): { sharedObjects: string[] };
}

let loaded: string[] | undefined;

function loadedLibraries(): string[] {
  const report = process.report as unknown as Report;
  // It would otherwise look up the name of each open socket's peer.
  report.excludeNetwork = true;
  return (loaded ??= report.getReport().sharedObjects);
}

/**
 * The libraries that this Node found in the `lib` beside its `bin`, as conda's does, by the names that it asks for.
 * They are shown one by one, since that folder holds much else, such as global packages.
 */
export function nodeLibraries(node = realpathSync(process.execPath), all = loadedLibraries()) {
  return all
    .filter((file) => file.startsWith(`${path.dirname(node)}/../lib/`))
    .map((file) => ({ name: path.basename(file), source: realpathSync(file) }));
}
