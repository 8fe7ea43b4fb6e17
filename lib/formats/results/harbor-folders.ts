export const HARBOR_RESULT = "result.json";

export const TRIAL_TESTS = "verifier/ctrf.json";

/** Where a trial keeps its logs and whatever its agent made, which can run to many thousands of files. */
export const TRIAL_FOLDERS = new Set(["agent", "verifier", "artifacts", "steps"]);
const SETTINGS = new Set(["config.json", "lock.json"]);

export const isHarborName = (path: string) => `/${path}`.endsWith(`/${HARBOR_RESULT}`);

export const folderAbove = (path: string, levels: number) => path.split("/").slice(0, -levels).join("/");

/** Whether a file belongs to one of these jobs or trials without being its result. An agent can write a result.json too. */
export function isHarborByproduct(path: string, folders: ReadonlySet<string>): boolean {
  const parts = path.split("/");
  let folder = "";
  for (const [at, part] of parts.entries()) {
    if (folders.has(folder)) {
      if (at === parts.length - 1) return SETTINGS.has(part);
      if (TRIAL_FOLDERS.has(part) || TRIAL_FOLDERS.has(parts[at + 1] ?? "")) return true;
      if (folder !== "" && !isHarborName(path)) return true;
    }
    folder = at === 0 ? part : `${folder}/${part}`;
  }
  return false;
}
