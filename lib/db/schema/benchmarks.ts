import {
  bigint,
  boolean,
  doublePrecision,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import type { CatalogContent } from "@/lib/contracts/catalog";
import type { Limits } from "@/lib/contracts/protocol";
import type { About, Budget } from "@/lib/contracts/published";
import type { TaskSpec } from "@/lib/contracts/task";
import type { Normalization, Stat } from "@/lib/scoring";
import { labs } from "./accounts";
import { id, time } from "./columns";

/** A frozen folder: an agent or a task. `hash` covers its content, `blob` the bytes of its archive. */
export const bundles = pgTable(
  "bundles",
  {
    hash: text().primaryKey(),
    blob: text().notNull(),
    archiveBytes: bigint({ mode: "number" }).notNull(),
    fileCount: integer().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.blob)],
);

export const bundleHash = () => text().references(() => bundles.hash);

export const benchmarks = pgTable("benchmarks", {
  id: id(),
  slug: text().notNull().unique(),
  name: text().notNull(),
  summary: text().notNull(),
  defaultStat: text().$type<Stat>().notNull(),
  runsPerTask: integer().notNull(),
  /** Null where nothing is published. */
  about: jsonb().$type<About>(),
  /** Its tasks' instructions are someone else's text, which public pages do not show. */
  withholdsInstructions: boolean().notNull().default(false),
  /** The catalog folder that it was last loaded from and the bundles that gave, so that they are built once. */
  catalog: jsonb().$type<{ sourceHash: string; taskHashes: string[]; position?: number }>(),
  /** The lab whose keys pay for its graders' models. */
  judgeLabId: uuid().references(() => labs.id),
  createdAt: time().notNull(),
});

export const benchmarkId = () =>
  uuid()
    .notNull()
    .references(() => benchmarks.id);

export const tasks = pgTable(
  "tasks",
  { id: id(), benchmarkId: benchmarkId(), slug: text().notNull() },
  (t) => [unique().on(t.benchmarkId, t.slug)],
);

export const taskVersions = pgTable(
  "task_versions",
  {
    id: id(),
    taskId: uuid()
      .notNull()
      .references(() => tasks.id),
    /** Its bundle's, or that of its spec where it is not runnable. */
    hash: text().notNull(),
    /** False for a task that is only described, with no files to run. */
    runnable: boolean().notNull().default(true),
    spec: jsonb().$type<TaskSpec>().notNull(),
    instruction: text().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [unique().on(t.taskId, t.hash)],
);

export const taskVersionId = () =>
  uuid()
    .notNull()
    .references(() => taskVersions.id);

/** What a board pins: its rules and one version of each task. The highest number is the current one. */
export const editions = pgTable(
  "editions",
  {
    id: id(),
    benchmarkId: benchmarkId(),
    /** Null for one that only trials run on, which no board shows. */
    number: integer(),
    normalization: text().$type<Normalization>().notNull(),
    floor: doublePrecision(),
    createdAt: time().notNull(),
  },
  (t) => [unique().on(t.benchmarkId, t.number)],
);

export const editionId = () =>
  uuid()
    .notNull()
    .references(() => editions.id);

export const editionTasks = pgTable(
  "edition_tasks",
  { editionId: editionId(), taskVersionId: taskVersionId(), position: integer().notNull() },
  (t) => [primaryKey({ columns: [t.editionId, t.taskVersionId] })],
);

/** The limits that runs share. The track in the lowest position is the default. */
export const tracks = pgTable(
  "tracks",
  {
    id: id(),
    benchmarkId: benchmarkId(),
    slug: text().notNull(),
    name: text().notNull(),
    position: integer().notNull(),
    /** Null for a track that only published results were run on. Such a track has a budget instead. */
    limits: jsonb().$type<Limits>(),
    budget: jsonb().$type<Budget>(),
  },
  (t) => [unique().on(t.benchmarkId, t.slug)],
);

/** What the catalog last said of a benchmark. Whatever is stored otherwise is a maintainer's edit. */
export const catalogLoads = pgTable("catalog_loads", {
  benchmarkId: benchmarkId().primaryKey(),
  content: jsonb().$type<CatalogContent>().notNull(),
  /** The last edition that the catalog pinned. Any later one is a maintainer's. */
  edition: integer().notNull(),
});
