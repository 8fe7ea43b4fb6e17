import { readFile } from "node:fs/promises";
import path from "node:path";
import { stringify } from "smol-toml";
import { z } from "zod";
import { BENCHMARK_MANIFEST } from "@/lib/contracts/benchmark";
import { ABOUT, readVocabulary } from "../catalog/about";
import { readDescribedTasks, type DescribedTask } from "../catalog/tasks";
import { parseFields } from "../fields";
import { readToml } from "../toml";

/** The folder, in a benchmark's catalog folder, for what only the reader of its checkout needs. */
export const HOSTING = "hosting";

const trackList = z.array(z.looseObject({ slug: z.string() })).default([]);
const manifestSchema = z.looseObject({ published_tracks: trackList });

/** A benchmark of the catalog, as the reader of its checkout needs it. */
export interface Hosted {
  slug: string;
  /** Its `hosting/` folder. */
  dir: string;
  tasks: DescribedTask[];
  /** Its benchmark.toml, with the `[[tracks]]` of hosting/tracks.toml in place of published ones of their slugs. */
  manifest: string;
  /** Reads a TOML file of `hosting/`. */
  data<Schema extends z.ZodType>(name: string, schema: Schema): Promise<z.output<Schema>>;
}

export async function openHosted(catalog: string, slug: string): Promise<Hosted> {
  const open = async (name: string): Promise<[unknown, string]> => {
    const shown = `catalog/${slug}/${name}`;
    return [readToml(await readFile(path.join(catalog, slug, name)), shown), shown];
  };
  const data: Hosted["data"] = async (name, schema) =>
    parseFields(schema, ...(await open(`${HOSTING}/${name}`)));

  const { published_tracks, ...settings } = parseFields(manifestSchema, ...(await open(BENCHMARK_MANIFEST)));
  const { tracks } = await data("tracks.toml", z.strictObject({ tracks: trackList }));
  const others = published_tracks.filter(({ slug }) => !tracks.some((track) => track.slug === slug));
  return {
    slug,
    dir: path.join(catalog, slug, HOSTING),
    tasks: readDescribedTasks(...(await open("tasks.toml")), readVocabulary(...(await open(ABOUT)))),
    manifest: stringify({ ...settings, tracks, ...(others.length > 0 && { published_tracks: others }) }),
    data,
  };
}
