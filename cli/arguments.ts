import { InvalidArgumentError } from "commander";
import { z } from "zod";
import { slugSchema } from "@/lib/contracts/common";
import { modelIdSchema } from "@/lib/contracts/models";

/** Reads an argument by the schema that the portal will apply to it. */
export const parseBy =
  <Value>(schema: z.ZodType<Value>) =>
  (text: string): Value => {
    const parsed = schema.safeParse(text);
    if (!parsed.success) throw new InvalidArgumentError(`It ${parsed.error.issues[0]?.message}.`);
    return parsed.data;
  };

/** For a flag that may be repeated. */
export const each =
  <Value>(parse: (text: string) => Value) =>
  (text: string, earlier: Value[] = []) => [...earlier, parse(text)];

/** Unlike `z.coerce`, it does not take an empty argument for 0. */
export const numberText = (error: string) => z.string().trim().min(1).transform(Number).pipe(z.number(error));

export const parseSlug = parseBy(slugSchema);
export const parseModel = parseBy(modelIdSchema);
