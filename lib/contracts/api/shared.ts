import { z } from "zod";
import { idSchema, namedSchema } from "../common";
import { limitsSchema } from "../protocol";
import { budgetSchema } from "../published";

/** RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
});
export type Problem = z.infer<typeof problemSchema>;

export const pagingSchema = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  offset: z.coerce.number().int().min(0).max(1e9).default(0),
});
export type Paging = z.infer<typeof pagingSchema>;

export const pageSchemaOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), nextOffset: z.int().nullable() });
export interface Page<Item> {
  items: Item[];
  nextOffset: number | null;
}

export const byId = z.object({ id: idSchema });
export const bySlug = z.object({ slug: z.string().regex(/^[a-z0-9_-]{1,64}$/) });

export const trackViewSchema = namedSchema.extend({
  /** Null for a track that only published results were run on. */
  limits: limitsSchema.nullable(),
  budget: budgetSchema,
});
export type TrackView = z.infer<typeof trackViewSchema>;

export const doneSchema = z.object({ done: z.literal(true) });
export const DONE = { done: true } as const;
