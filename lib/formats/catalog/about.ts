import { z } from "zod";
import { orNull, statSchema } from "@/lib/contracts/benchmark";
import { lineSchema, slugSchema } from "@/lib/contracts/common";
import {
  aboutSchema,
  humanResultSchema,
  OWN_SCORE,
  panelSchema,
  sourceSchema,
  type About,
  type Source,
} from "@/lib/contracts/published";
import { parseFields } from "../fields";
import { distinctList, Known } from "./known";

export const ABOUT = "about.toml";

/** What about.toml defines for the other files to refer to. */
export interface Vocabulary {
  sources: Map<string, Source>;
  measures: Known;
}

/** `source` is the slug of a source, and `source_part` says where in it to look. */
export const citationFields = (sources: Vocabulary["sources"]) => ({
  source: new Known("source", sources.keys()).one(),
  source_part: orNull(lineSchema(80)),
});

export function cite(sources: Vocabulary["sources"], slug: string, part: string | null): Source {
  const source = sources.get(slug)!;
  return part === null ? source : { ...source, label: `${source.label}, ${part}` };
}

const figureSchema = z
  .strictObject({
    value: z.number().optional(),
    spread: orNull(z.number().nonnegative()),
    count: z.int().nonnegative().optional(),
    of: orNull(z.int().positive()),
  })
  .transform(({ value, spread, count, of }, context) => {
    if (value !== undefined && count === undefined && of === null) return { value, spread, of };
    if (value === undefined && count !== undefined && of !== null && count <= of)
      return { value: count / of, spread, of };
    context.addIssue("must have either a value, or a count and the number that it is out of");
    return z.NEVER;
  });

export const figuresField = (measures: Known) => measures.table(figureSchema).default({});

const [source, panel, human] = [sourceSchema.shape, panelSchema.shape, humanResultSchema.shape];

const definitionsSchema = z.object({
  sources: distinctList(
    z.strictObject({
      slug: slugSchema,
      label: lineSchema(200),
      url: orNull(source.url),
      note: orNull(lineSchema(200)),
    }),
    "slug",
  ).default([]),
  panels: z
    .array(z.object({ measures: distinctList(panel.measures.element.strict(), "key").min(1) }))
    .default([]),
});

export function readVocabulary(file: unknown, fileName: string): Vocabulary {
  const { sources, panels } = parseFields(definitionsSchema, file, fileName);
  const measures = panels.flatMap((panel) => panel.measures.map(({ key }) => key));
  return {
    sources: new Map(sources.map(({ slug, ...source }) => [slug, source])),
    measures: new Known(
      "measure",
      measures.filter((key) => key !== OWN_SCORE),
    ),
  };
}

export function readAbout(
  file: unknown,
  fileName: string,
  { sources, measures }: Vocabulary,
  tasks: Known,
): About {
  const citation = citationFields(sources);
  const writtenPanel = z.strictObject({ ...panel, ...citation, range: orNull(panel.range) });
  const writtenResult = z.strictObject({
    ...human,
    ...citation,
    n: orNull(human.n),
    hours: orNull(human.hours),
    measure: measures.one().default(OWN_SCORE),
    spread: orNull(human.spread),
    stat: orNull(statSchema),
    tasks: orNull(z.array(tasks.one())),
    beside: z.array(human.beside.element.strict()).default([]),
    figures: figuresField(measures),
    note: orNull(human.note),
  });
  const schema = z.strictObject({
    unit: aboutSchema.shape.unit.default("score"),
    notes: aboutSchema.shape.notes.default([]),
    judge: aboutSchema.shape.judge,
    sources: definitionsSchema.shape.sources,
    panels: distinctList(writtenPanel, "slug").default([]),
    human_results: distinctList(writtenResult, "slug").default([]),
  });
  const { unit, notes, judge, panels, human_results } = parseFields(schema, file, fileName);
  const cited = <Item extends { source: string; source_part: string | null }>({
    source,
    source_part,
    ...item
  }: Item) => ({ ...item, source: cite(sources, source, source_part) });
  return {
    unit,
    notes,
    ...(judge && { judge }),
    sources: [...sources.values()],
    panels: panels.map(cited),
    humanResults: human_results.map(cited),
  };
}
