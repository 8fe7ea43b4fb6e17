import type { FrozenBundle } from "@/lib/formats/bundle";
import { readTask } from "@/lib/formats/task-manifest";
import type { TaskVersion } from "./pin";

export interface BundledTask extends TaskVersion {
  bundle: FrozenBundle;
}

export async function readBundledTask(slug: string, bundle: FrozenBundle): Promise<BundledTask> {
  const { spec, instruction } = await readTask(bundle, slug);
  return { slug, hash: bundle.hash, runnable: true, spec, instruction, bundle };
}
