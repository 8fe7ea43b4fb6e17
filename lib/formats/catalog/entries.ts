import { z } from "zod";
import { orNull, statSchema } from "@/lib/contracts/benchmark";
import type { CatalogEntry } from "@/lib/contracts/catalog";
import { lineSchema, slugSchema, textSchema } from "@/lib/contracts/common";
import { claimSchema, outsideSchema } from "@/lib/contracts/published";
import { MAX_NAME_CHARS } from "@/lib/contracts/results";
import { parseFields } from "../fields";
import { citationFields, cite, figuresField, type Vocabulary } from "./about";
import { aggregatesSchema } from "./aggregates";
import { distinctList, withDefaults, type Known } from "./known";
import type { DescribedTask } from "./tasks";

export interface WrittenEntries {
  /** Each with no runs yet. */
  entries: Map<string, CatalogEntry>;
  /** The columns of runs.csv whose mean is a run's raw value. */
  scoreColumns: string[];
}

const writtenClaim = z.strictObject({
  stat: statSchema,
  score: claimSchema.shape.score,
  spread: orNull(z.number().nonnegative()),
  precision: claimSchema.shape.precision,
});

const writtenDate = z.iso.date('must be a day in quotes, such as "2025-04-02"');

export function readEntries(
  file: unknown,
  fileName: string,
  { sources, measures }: Vocabulary,
  tasks: readonly DescribedTask[],
  tracks: Known,
): WrittenEntries {
  const writtenEntry = z.strictObject({
    slug: slugSchema,
    name: lineSchema(MAX_NAME_CHARS),
    description: orNull(textSchema(1000)),
    model: lineSchema(MAX_NAME_CHARS).default(""),
    track: orNull(tracks.one()),
    date: orNull(writtenDate),
    ...citationFields(sources),
    notes: outsideSchema.shape.notes.default([]),
    claims: distinctList(writtenClaim, "stat").default([]),
    figures: figuresField(measures),
    aggregates: orNull(aggregatesSchema(tasks)),
  });
  const schema = z.strictObject({
    score_is_mean_of: z.array(measures.one()).min(1).default(["score"]),
    entries: distinctList(writtenEntry, "slug"),
  });
  const written = parseFields(schema, withDefaults(file, "entries"), fileName);

  const entries = written.entries.map(({ slug, name, description, model, track, ...entry }) => {
    const outside = {
      source: cite(sources, entry.source, entry.source_part),
      date: entry.date,
      budget: null,
      people: null,
      claims: entry.claims.map((claim) => ({ ...claim, recomputed: null })),
      reported: entry.aggregates,
      figures: entry.figures,
      notes: entry.notes,
    };
    return [slug, { name, description, model, track, visibility: "public", outside, runs: {} }] as const;
  });
  return { entries: new Map<string, CatalogEntry>(entries), scoreColumns: written.score_is_mean_of };
}
