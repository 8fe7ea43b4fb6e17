import { InvalidArgumentError } from "commander";
import type { z } from "zod";
import { slugSchema } from "@/lib/contracts/common";

/** Reads an argument by the schema that the portal will apply to it. */
export const parseBy =
  <Value>(schema: z.ZodType<Value>) =>
  (text: string): Value => {
    const parsed = schema.safeParse(text);
    if (!parsed.success) throw new InvalidArgumentError(`It ${parsed.error.issues[0]?.message}.`);
    return parsed.data;
  };

export const parseSlug = parseBy(slugSchema);
