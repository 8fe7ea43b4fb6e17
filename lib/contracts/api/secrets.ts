import { z } from "zod";
import { lineSchema, timeSchema } from "../common";
import { modelIdSchema, priceSchema, providerSchema } from "../models";
import { listedPriceSchema } from "../prices";
import type { Endpoint } from "./endpoint";
import { bySlug, doneSchema, pageSchemaOf, pagingSchema } from "./shared";

/** Nothing of the value: not its length, nor its last characters. */
export const secretViewSchema = z.object({
  name: z.string(),
  setAt: timeSchema,
  setBy: z.string().nullable(),
  /** When a runner was last given it. */
  usedAt: timeSchema.nullable(),
  /** False once the master key that it was stored under is gone. It must then be set again. */
  readable: z.boolean(),
});
export type SecretView = z.infer<typeof secretViewSchema>;

/** The service checks the name, so that a bad one is told why. */
const byName = bySlug.extend({ name: z.string() });

export const secretEndpoints = {
  listSecrets: {
    method: "GET",
    path: "/labs/{slug}/secrets",
    summary: "The names of a lab's secrets. No route gives their values",
    access: "signed-in",
    params: bySlug,
    response: z.object({ items: z.array(secretViewSchema) }),
  },
  setSecret: {
    method: "PUT",
    path: "/labs/{slug}/secrets/{name}",
    summary: "Store a secret, or replace it",
    access: "signed-in",
    params: byName,
    body: z.object({ value: z.string() }),
    response: z.object({ name: z.string(), replaced: z.boolean(), notices: z.array(z.string()) }),
  },
  deleteSecret: {
    method: "DELETE",
    path: "/labs/{slug}/secrets/{name}",
    summary: "Delete a secret",
    access: "signed-in",
    params: byName,
    response: doneSchema,
  },
  listPrices: {
    method: "GET",
    path: "/prices",
    summary: "The models that can be metered, with their prices in dollars for a million tokens",
    access: "public",
    query: pagingSchema.extend({ provider: providerSchema.optional() }),
    response: pageSchemaOf(listedPriceSchema),
  },
  setPrice: {
    method: "PUT",
    path: "/prices",
    summary: "Price a model, or override the list's price, for submissions from now on",
    access: "maintainer",
    body: z.strictObject({
      id: modelIdSchema,
      // A mistyped rate would otherwise be dropped, and the model metered at another.
      price: priceSchema
        .extend({ longContext: priceSchema.shape.longContext.unwrap().strict().optional() })
        .strict(),
      note: lineSchema(200).optional(),
    }),
    response: listedPriceSchema,
  },
  deletePrice: {
    method: "DELETE",
    path: "/prices",
    summary: "Take back a maintainer's price. The list's applies again, if it has one",
    access: "maintainer",
    query: z.object({ id: modelIdSchema }),
    response: doneSchema,
  },
} as const satisfies Record<string, Endpoint>;
