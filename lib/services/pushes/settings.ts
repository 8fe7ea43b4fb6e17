import type { PushRequest } from "@/lib/contracts/api/pushes";
import { BENCHMARK_MANIFEST, benchmarkManifestSchema } from "@/lib/contracts/benchmark";
import { Refusal } from "@/lib/contracts/errors";
import { NOTHING_PUBLISHED, type About } from "@/lib/contracts/published";
import { ABOUT, readAbout, readVocabulary } from "@/lib/formats/catalog/about";
import { Known } from "@/lib/formats/catalog/known";
import { parseFields } from "@/lib/formats/fields";
import { readToml } from "@/lib/formats/toml";
import { findBenchmark, type Benchmark } from "../benchmarks/load";
import type { Context } from "../context";

const MAX_NAME_CHARS = 80;

const tableOf = (text: string, name: string) => readToml(Buffer.from(text), name);

function aboutOf({ about, tasks, partial }: PushRequest): About | undefined {
  if (about === undefined) return undefined;
  const table = tableOf(about, ABOUT);
  const known = new Known(
    "task",
    tasks.map(({ slug }) => slug),
  );
  // What people achieved on all the tasks says nothing of some of them.
  const fitting = partial ? { ...(table as object), human_results: [] } : table;
  return readAbout(fitting, ABOUT, readVocabulary(table, ABOUT), known);
}

/** A copy has the original's scale. Its notes, panels and human results speak of results that the copy lacks. */
function copyOf(original: Benchmark, slug: string, { tasks }: PushRequest) {
  const { name, about, edition } = original;
  const share =
    tasks.length < edition.tasks.length
      ? `${tasks.length} of the ${edition.tasks.length} tasks`
      : "The tasks";
  return {
    name: `${name} (${slug})`.slice(0, MAX_NAME_CHARS),
    summary: `${share} of ${name}, on a board of their own. Its scores do not compare with those published for ${name}.`,
    about: { ...NOTHING_PUBLISHED, unit: about?.unit ?? "score", sources: about?.sources ?? [] },
  };
}

/** What the benchmark is to be. The catalog goes on describing one of its own, whatever is pushed to it. */
export async function planSettings(
  ctx: Context,
  slug: string,
  current: Benchmark | undefined,
  request: PushRequest,
) {
  const table = tableOf(request.manifest, BENCHMARK_MANIFEST);
  const { rules, tracks, ...manifest } = parseFields(benchmarkManifestSchema, table, BENCHMARK_MANIFEST);
  const runTracks = tracks.filter(({ limits }) => limits !== null);
  if (runTracks.length === 0)
    throw new Refusal("invalid", `${BENCHMARK_MANIFEST} has no [[tracks]], so no agent could run. Add one.`);

  const original = request.from && request.from !== slug ? await findBenchmark(ctx, request.from) : undefined;
  const copy = original?.catalog ? copyOf(original, slug, request) : null;
  const pushed = { ...manifest, about: aboutOf(request) ?? current?.about ?? null, ...copy };
  const { name, summary, defaultStat, runsPerTask, about } = current?.catalog ? current : pushed;
  const shown = request.showInstructions ?? (request.publicInstructions && !current?.withholdsInstructions);
  return {
    rules,
    admission: manifest.admission,
    runTracks,
    tracks: copy ? runTracks : tracks,
    settings: {
      ...{ name: request.name ?? name, summary, defaultStat, runsPerTask, about },
      withholdsInstructions: !shown,
    },
  };
}
