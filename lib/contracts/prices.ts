import { z } from "zod";
import { pricedModelSchema } from "./models";

export const listedPriceSchema = pricedModelSchema.extend({
  /** The list that ships with the portal, or a maintainer. */
  origin: z.enum(["list", "maintainer"]),
  /** Where the figures were read: the list's source, or the maintainer's note. */
  source: z.string().nullable(),
  /** The day they were read or set. */
  date: z.iso.date(),
});
export type ListedPrice = z.infer<typeof listedPriceSchema>;
