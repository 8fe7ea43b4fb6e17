import { cpSync } from "node:fs";
import path from "node:path";
import { buildBoard } from "@/lib/boards/build";
import { isCounted } from "@/lib/contracts/status";
import { readCatalogFolder } from "@/lib/formats/catalog";
import { openCatalogFolder } from "@/lib/server/catalog";
import { ownPath } from "@/lib/server/root";

export const PUBLISHED = ["researchgym", "paperbench", "paperbench-code-dev", "aarri", "researcharena"];

/** Makes `root` the catalog less the starter tasks, whose data take seconds to prepare. */
export function copyPublished(root) {
  for (const slug of PUBLISHED) cpSync(ownPath("catalog", slug), path.join(root, slug), { recursive: true });
}

/** A benchmark of the catalog as its files give it, with no database. */
export function published(slug) {
  const { rules, described, content } = readCatalogFolder(openCatalogFolder(ownPath("catalog", slug)));
  const data = {
    benchmark: { slug, name: content.settings.name, edition: 1 },
    rules,
    about: content.settings.about,
    tracks: Object.entries(content.tracks).map(([slug, track]) => ({ slug, ...track })),
    tasks: described.map(({ slug, spec }) => ({ slug, ...spec })),
    entries: Object.entries(content.entries).map(([id, entry]) => ({
      ...{
        ...entry,
        id,
        lab: null,
        provenance: "reported",
        sandboxed: false,
        updatedAt: null,
        pending: null,
      },
      runs: Object.values(entry.runs)
        .filter(({ status }) => isCounted(status))
        .map(({ task, status, results, measures }) => ({
          task,
          measures,
          results: status === "graded" ? results : null,
        })),
    })),
  };
  function board(stat = content.settings.defaultStat) {
    const built = buildBoard(data, { stat, interval: "expanded", track: null });
    return { ...built, rows: Object.fromEntries(built.entries.map((row) => [row.id, row])) };
  }
  return { ...data, board };
}
