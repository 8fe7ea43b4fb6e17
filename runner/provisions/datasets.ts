import { realpath, stat } from "node:fs/promises";
import { Refusal } from "@/lib/contracts/errors";
import { datasetVariable } from "@/lib/contracts/task";
import type { RunnerSettings } from "@/lib/env/runner";
import { isWithin } from "@/lib/formats/paths";
import type { Mount } from "../sandboxes/sandbox";

type Settings = Pick<RunnerSettings, "datasets" | "dataDir">;

/** The mounts of these data sets, by the variables that name them. It refuses one that the runner cannot show. */
export async function showDatasets(
  settings: Settings,
  names: Iterable<string>,
): Promise<Record<string, Mount>> {
  const shown: Record<string, Mount> = {};
  for (const name of names) {
    const source = await locate(settings, name);
    shown[datasetVariable(name)] = { source, target: `/data/${name}`, writable: false };
  }
  return shown;
}

async function locate({ datasets, dataDir }: Settings, name: string): Promise<string> {
  const refuse = (problem: string) => new Refusal("invalid", `ASSAY_DATASETS ${problem}.`);
  const given = datasets.get(name);
  if (!given) throw refuse(`does not list ${name}, which the task needs. Add ${name}=/its/folder`);
  const folder = await realpath(given).catch(() => null);
  if (!folder || !(await stat(folder)).isDirectory()) throw refuse(`gives ${name} a path that is no folder`);
  const own = await realpath(dataDir);
  if (isWithin(own, folder) || isWithin(folder, own))
    throw refuse(`gives ${name} a folder that holds or lies in ASSAY_DATA_DIR, which no agent may see`);
  return folder;
}
