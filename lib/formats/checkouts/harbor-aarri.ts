import { z } from "zod";
import { counted } from "@/lib/contracts/amounts";
import { quoteAll } from "../wording";
import type { FoundTask, HarborTask } from "./harbor-task";
import { openHosted } from "./hosted";
import { writeAdditions } from "./write-task";

const SLUG = "aarri";

const hostingSchema = z.strictObject({
  workspace_only: z.array(z.string()),
  fails_without_reward: z.array(z.string()),
});

/** Null unless most of the tasks are AARRI-Bench's. */
export async function asAarri(
  catalog: string,
  found: FoundTask[],
  read: (task: FoundTask) => Promise<HarborTask>,
) {
  const hosted = await openHosted(catalog, SLUG);
  const described = new Map(hosted.tasks.map((task) => [task.slug, task]));
  const own = found.filter(({ slug }) => described.has(slug));
  if (!own[0] || 2 * own.length <= found.length) return null;
  // Its authors' own keys tell its task from another's of the same name.
  const { metadata } = await read(own[0]);
  if (metadata.task_id === undefined && metadata.motivation === undefined) return null;

  const { workspace_only, fails_without_reward } = await hosted.data("tasks.toml", hostingSchema);
  const others = found.filter((task) => !own.includes(task)).map(({ slug }) => slug);
  const notice = `Left out ${counted(others.length, "task")} that the published benchmark lacks: ${quoteAll(others)}.`;
  return {
    slug: SLUG,
    manifest: hosted.manifest,
    found: own,
    notices: others.length > 0 ? [notice] : [],
    addTo(dir: string, { slug, spec, additions }: HarborTask): Promise<void> {
      const inspects = spec.root && !workspace_only.includes(slug) ? "container" : undefined;
      const stopsShort = fails_without_reward.includes(slug) && { fails_without_reward: true };
      return writeAdditions(dir, described.get(slug)!, { ...additions, inspects, ...stopsShort });
    },
  };
}
