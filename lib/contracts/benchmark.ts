import { z } from "zod";
import { NORMALIZATIONS, parseStat } from "@/lib/scoring";
import { admissionTableSchema, UNRESTRICTED } from "./admission";
import { lineSchema, slugSchema, textSchema } from "./common";
import type { Limits } from "./limits";
import { allowedHostSchema, NETWORKS } from "./network";
import { budgetSchema } from "./published";
import type { TaskSpec } from "./task";

export const BENCHMARK_MANIFEST = "benchmark.toml";

export const statSchema = z.string().transform((text, context) => {
  const stat = parseStat(text);
  if (stat === null) context.addIssue("must be best@K (K from 1 to 100), mean, median or iqm");
  return stat ?? z.NEVER;
});

/** TOML has no null, so what is left out is unknown. */
export const orNull = <Schema extends z.ZodType>(schema: Schema) => schema.nullable().default(null);

const runTrackSchema = z
  .strictObject({
    slug: slugSchema,
    name: lineSchema(80),
    time_sec: z.int32().positive(),
    budget_usd: z.number().nonnegative().default(0),
    cpus: z.number().positive(),
    memory_mb: z.int32().positive(),
    disk_mb: z.int32().positive(),
    processes: z.int32().positive().default(256),
    gpus: z.int32().nonnegative().default(0),
    network: z.enum(NETWORKS).default("none"),
    allow: z.array(allowedHostSchema).min(1).max(200).optional(),
    extends: slugSchema.optional(),
    overrides_tasks: z.boolean().default(false),
    hint: z.boolean().default(false),
  })
  .refine(({ network, allow }) => (network === "allow-list") === (allow !== undefined), {
    error: 'network = "allow-list" and allow go together',
  })
  .transform(({ slug, name, cpus, processes, gpus, network, ...track }) => ({
    slug,
    name,
    limits: {
      timeSec: track.time_sec,
      budgetUsd: track.budget_usd,
      cpus,
      memoryMb: track.memory_mb,
      diskMb: track.disk_mb,
      processes,
      gpus,
      network,
      ...(track.allow && { allow: track.allow }),
      ...(track.extends && { extends: track.extends }),
      ...(track.overrides_tasks && { overridesTasks: true }),
      ...(track.hint && { hint: true }),
    },
    budget: null,
  }));

interface Limited {
  slug: string;
  limits: Limits | null;
}

export function whyCannotExtend({ limits }: Limited, earlier: Limited[]): string | null {
  if (limits?.extends === undefined) return null;
  const base = earlier.find(({ slug }) => slug === limits.extends)?.limits;
  if (!base) return `extends "${limits.extends}", which must be one of the [[tracks]] before it`;
  if (limits.timeSec <= base.timeSec || limits.budgetUsd < base.budgetUsd)
    return `extends "${limits.extends}", and its limits are totals: time_sec must be more than ${base.timeSec}, and budget_usd at least ${base.budgetUsd}`;
  if (limits.diskMb < base.diskMb || (base.overridesTasks && !limits.overridesTasks))
    return `extends "${limits.extends}", whose workspaces must fit: give it at least the same disk_mb, and the same overrides_tasks`;
  if (base.hint && !limits.hint)
    return `extends "${limits.extends}", whose agents have had the hint: give it hint = true`;
  return null;
}

/** What results from elsewhere were allowed. */
const publishedTrackSchema = z
  .strictObject({
    slug: slugSchema,
    name: lineSchema(80),
    hours: orNull(budgetSchema.shape.hours),
    usd: orNull(budgetSchema.shape.usd),
    hardware: orNull(budgetSchema.shape.hardware),
  })
  .transform(({ slug, name, ...budget }) => ({ slug, name, limits: null, budget }));

/** A benchmark.toml. The first track is the default one, and those that agents run on come first. */
export const benchmarkManifestSchema = z
  .strictObject({
    name: lineSchema(80),
    summary: textSchema(1000),
    position: z.int32().optional(),
    normalization: z.enum(NORMALIZATIONS),
    floor: z.number().optional(),
    default_stat: statSchema.default("best@3"),
    runs_per_task: z.int().min(1).max(20).default(3),
    submit_examples: z.boolean().default(false),
    tracks: z.array(runTrackSchema).default([]),
    published_tracks: z.array(publishedTrackSchema).default([]),
    submissions: admissionTableSchema.optional(),
  })
  .superRefine(({ tracks, published_tracks, submissions }, context) => {
    const slugs = [...tracks, ...published_tracks].map(({ slug }) => slug);
    const twice = slugs.find((slug, at) => slugs.indexOf(slug) !== at);
    if (twice) context.addIssue(`two tracks have the slug "${twice}"`);
    tracks.forEach((track, at) => {
      const reason = whyCannotExtend(track, tracks.slice(0, at));
      if (reason) context.addIssue(`the track "${track.slug}" ${reason}`);
    });
    const unknown = submissions?.closedTracks?.find((slug) => !slugs.includes(slug));
    if (unknown) context.addIssue(`closed_tracks names "${unknown}", which is not one of its tracks`);
    if (slugs.length === 0) context.addIssue("it needs at least one of [[tracks]] or [[published_tracks]]");
  })
  .transform(({ name, summary, position, normalization, floor, ...manifest }) => ({
    name,
    summary,
    position,
    // Without a floor, one negative score and one failed run would leave a board that cannot be computed.
    rules: { normalization, floor: floor ?? (normalization === "gap" ? null : 0) },
    defaultStat: manifest.default_stat,
    runsPerTask: manifest.runs_per_task,
    submitExamples: manifest.submit_examples,
    tracks: [...manifest.tracks, ...manifest.published_tracks],
    admission: manifest.submissions ?? UNRESTRICTED,
  }));

export type BenchmarkManifest = z.infer<typeof benchmarkManifestSchema>;

type Described = Pick<TaskSpec, "title" | "subtasks"> &
  Partial<Pick<TaskSpec, "summary" | "category" | "baseline" | "reference">>;

/** The spec of a task with no files. Nothing runs it, so its settings for running are the least that are valid. */
export function describedSpec(task: Described): TaskSpec {
  const { title, summary = null, category = null, baseline = null, reference = null, subtasks } = task;
  return {
    ...{ title, summary, category, baseline, reference, subtasks, data: [] },
    ...{ isolation: "shared", setup: null, execute: null, image: null },
    ...{ agentTimeoutSec: null, verifierTimeoutSec: 1, setupTimeoutSec: 1 },
    ...{ cpus: null, memoryMb: null, storageMb: null, gpus: 0 },
  };
}
