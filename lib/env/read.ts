import { z } from "zod";
import { describeIssues, webUrlSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";

export type Variables = Record<string, string | undefined>;

export const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};
export const port = whole(0, 65535);
export const flag = z.stringbool({ error: "must be true or false" });
export const text = z.string().optional();
export const origin = webUrlSchema.transform((url) => url.replace(/\/+$/, ""));
export const list = <T extends z.ZodType<unknown, string>>(item: T) =>
  z
    .string()
    .transform((value) => value.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item));

export function read<Shape extends z.ZodRawShape>(shape: Shape, variables: Variables) {
  const set = Object.entries(variables).filter(([, value]) => value?.trim());
  const given = Object.fromEntries(set.map(([name, value]) => [name, value?.trim()]));
  const parsed = z.object(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map((issue) =>
    String(issue.path[0]) in given ? issue : { ...issue, message: "must be set" },
  );
  throw new Refusal("invalid", `A setting is wrong. ${describeIssues({ issues })}.`);
}

/** Settings that only make sense together: all of them, or none. */
export function group<Name extends string>(values: Record<string, unknown>, names: Name[]) {
  const missing = names.filter((name) => values[name] === undefined);
  if (missing.length === names.length) return null;
  if (missing.length > 0) {
    throw new Refusal("invalid", `${names.join(", ")} go together, but ${missing.join(", ")} is not set.`);
  }
  return values as Record<Name, string>;
}

export const shared = {
  ASSAY_DATA_DIR: z.string().default("./data"),
  ASSAY_ALLOW_HTTP: flag.default(false),
  ASSAY_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("warn"),
};
