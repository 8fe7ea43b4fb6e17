import type { z } from "zod";
import { describeIssues } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import type { RequestBody } from "./body";

export const MAX_JSON_BYTES = 64 * 1024;

export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value, {
    error: (issue) => (issue.input === undefined ? "is required" : undefined),
  });
  if (parsed.success) return parsed.data;
  throw new Refusal("invalid", `${describeIssues(parsed.error)}.`);
}

/** An empty value counts as absent, as forms and links send them. A name with two values is refused. */
export function formFieldsOf(pairs: Iterable<[string, string]>): Record<string, string> {
  const fields = new Map<string, string>();
  for (const [name, value] of pairs) {
    if (value === "") continue;
    if ((fields.get(name) ?? value) !== value)
      throw new Refusal("invalid", `${name.slice(0, 80)}: is given twice, with different values.`);
    fields.set(name, value);
  }
  return Object.fromEntries(fields);
}

export async function readJson(body: RequestBody, maxBytes = MAX_JSON_BYTES): Promise<unknown> {
  const bytes = await body.bytes(maxBytes);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new Refusal("invalid", "The request's body must be a JSON object, in UTF-8.", { cause });
  }
}
