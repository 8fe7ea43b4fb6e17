import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { Admission } from "@/lib/contracts/admission";
import type { CatalogContent } from "@/lib/contracts/catalog";
import { benchmarks, catalogLoads, only } from "@/lib/db";
import { own, type BoardRules } from "@/lib/scoring";
import { audit } from "../audit";
import { storeBundle } from "../bundles";
import { transact, type Context, type Transaction } from "../context";
import { recordEdition } from "../corrections/record";
import { fileAdmission } from "../rules/from-file";
import type { BundledTask } from "./bundled-task";
import { storedContent, writeContent } from "./catalog-content";
import { findBenchmark, type Benchmark } from "./load";
import { lockBenchmark } from "./lock";
import { keepEdits } from "./merge";
import { pinEdition, refuseUnscorable, storeVersions, type TaskVersion } from "./pin";

export interface CatalogBenchmark {
  slug: string;
  /** Identifies the folder that it was read from. */
  sourceHash: string;
  /** Its place in the list of benchmarks. */
  position: number | undefined;
  rules: BoardRules;
  tasks: (TaskVersion | BundledTask)[];
  content: CatalogContent;
  admission?: Admission;
}

type LastLoad = Pick<typeof catalogLoads.$inferSelect, "content" | "edition">;

/** By slug, what each stored benchmark was last loaded from. Null for one that a maintainer created. */
export async function catalogOrigins({ db }: Context) {
  const rows = await db.select({ slug: benchmarks.slug, catalog: benchmarks.catalog }).from(benchmarks);
  return new Map(rows.map(({ slug, catalog }) => [slug, catalog]));
}

/** Adds a benchmark of the catalog or brings it up to date, wholly or not at all. A maintainer's edits stay. */
export async function loadCatalogBenchmark(ctx: Context, source: CatalogBenchmark): Promise<void> {
  const { slug, sourceHash, position, rules, tasks, content } = source;
  refuseUnscorable(slug, rules, tasks);
  const bundles = tasks.flatMap((task) => ("bundle" in task ? [task.bundle] : []));
  const catalog = { sourceHash, position, taskHashes: bundles.map(({ hash }) => hash) };

  await transact(ctx, async (ctx) => {
    const { db } = ctx;
    // Portals that start together take turns, and the later one finds the earlier one's work.
    await lockBenchmark(ctx, slug);
    const current = await findBenchmark(ctx, slug);
    if (current && !current.catalog) return;

    const row = only(
      await db
        .insert(benchmarks)
        .values({ ...content.settings, slug, catalog, createdAt: ctx.clock.now() })
        .onConflictDoUpdate({ target: benchmarks.slug, set: { catalog } })
        .returning(),
    );
    const stored = current ? await storedContent(ctx, row) : { ...content, tracks: {}, entries: {} };
    const last = current ? await lastLoad(ctx, current, stored, content) : { content: stored, edition: 0 };

    // Under a maintainer's edition the tasks are stored all the same, as published runs refer to them.
    let { edition } = last;
    if (current && current.edition.number !== edition) await storeVersions(ctx, row.id, tasks);
    else edition = await pinEdition(ctx, null, current ?? row, rules, tasks);

    const merged = keepLimits(stored, keepEdits(last.content, stored, content));
    await writeContent(ctx, row, stored, merged);
    if (source.admission) await fileAdmission(ctx, null, row, source.admission);
    const load = { edition, content: withRemovals(content, last.content, stored) };
    await db
      .insert(catalogLoads)
      .values({ ...load, benchmarkId: row.id })
      .onConflictDoUpdate({ target: catalogLoads.benchmarkId, set: load });
    if (!isDeepStrictEqual(stored, merged))
      await audit(ctx, null, "benchmark.catalog-loaded", row.id, { slug });
    for (const bundle of bundles) await storeBundle(ctx, bundle);
    if (current) await recordEdition(ctx, current, { source: "catalog" });
  });
}

async function lastLoad(
  { db }: Transaction,
  { id, edition, catalog }: Benchmark,
  stored: CatalogContent,
  next: CatalogContent,
): Promise<LastLoad> {
  const [found] = await db.select().from(catalogLoads).where(eq(catalogLoads.benchmarkId, id));
  if (found) return found;
  // It was loaded before loads were recorded. What differs from the catalog may be an edit, so it stays.
  const pinned = edition.tasks.map(({ hash }) => hash);
  const tracks = Object.entries(next.tracks).filter(([slug]) => Object.hasOwn(stored.tracks, slug));
  return {
    edition: isDeepStrictEqual(pinned, catalog?.taskHashes) ? edition.number : 0,
    content: { settings: { ...next.settings, about: null }, tracks: Object.fromEntries(tracks), entries: {} },
  };
}

/** Runs that share a track must have had the same limits, so those never change. */
function keepLimits(stored: CatalogContent, merged: CatalogContent): CatalogContent {
  const tracks = Object.entries(merged.tracks).map(
    ([slug, track]) =>
      [slug, { ...track, limits: own(stored.tracks, slug)?.limits ?? track.limits }] as const,
  );
  return { ...merged, tracks: Object.fromEntries(tracks) };
}

/** A row that a maintainer removed is remembered even while the catalog lacks it, so that it never comes back. */
function withRemovals(next: CatalogContent, last: CatalogContent, stored: CatalogContent): CatalogContent {
  const removed = <Row>(rows: Record<string, Row>, kept: object) =>
    Object.fromEntries(Object.entries(rows).filter(([slug]) => !Object.hasOwn(kept, slug)));
  return {
    ...next,
    tracks: { ...removed(last.tracks, stored.tracks), ...next.tracks },
    entries: { ...removed(last.entries, stored.entries), ...next.entries },
  };
}
