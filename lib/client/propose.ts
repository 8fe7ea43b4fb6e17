import type { CorrectionView, Remedy } from "@/lib/contracts/api/corrections";
import { BENCHMARK_MANIFEST, benchmarkManifestSchema } from "@/lib/contracts/benchmark";
import type { CheckoutPlaces } from "@/lib/formats/checkouts/types";
import { parseFields } from "@/lib/formats/fields";
import { readToml } from "@/lib/formats/toml";
import type { Api } from "./api";
import { pushNotices, prepare, upload, type ReportProgress, type PushOptions } from "./push";

/** Proposes what differs between a checkout and its board. With `tasks`, the board's other tasks stay as they are. */
export async function proposeCheckout(
  api: Api,
  places: CheckoutPlaces,
  options: PushOptions & { remedy?: Remedy },
  progress: ReportProgress,
): Promise<{ correction: CorrectionView; notices: string[] }> {
  const prepared = await prepare(places, options, progress);
  const { checkout, slug, tasks } = prepared;
  const { remedy, lab } = options;
  const table = readToml(Buffer.from(checkout.manifest), BENCHMARK_MANIFEST);
  const { rules } = parseFields(benchmarkManifestSchema, table, BENCHMARK_MANIFEST);
  const params = { slug };
  const board = await api("GET /benchmarks/{slug}", { params });
  const pinned = new Map(board.tasks.map((task) => [task.slug, task.version]));

  const changed = tasks.filter((task) => pinned.get(task.slug) !== task.bundle.hash);
  const absent = [...pinned.keys()].filter((name) => !tasks.some((task) => task.slug === name));
  const replaced = changed.filter((task) => pinned.has(task.slug));
  await upload(api, changed, progress);
  const correction = await api("POST /benchmarks/{slug}/corrections", {
    params,
    body: {
      ...{ rules, lab },
      tasks: changed.map((task) => ({ slug: task.slug, hash: task.bundle.hash })),
      retire: options.tasks ? [] : absent,
      raise: remedy && Object.fromEntries(replaced.map((task) => [task.slug, remedy])),
    },
  });
  return { correction, notices: pushNotices(prepared) };
}
