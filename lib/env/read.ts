import { readFileSync } from "node:fs";
import { z } from "zod";
import { describeIssues, webUrlSchema } from "@/lib/contracts/common";
import { errorCode, Refusal } from "@/lib/contracts/errors";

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

/** A secret may be given as NAME_FILE, which keeps it out of the environment and of a container's description. */
const isSecret = (name: string) => /(SECRET|TOKEN|KEYS?|KEY_ID|SMTP_URL|DATABASE_URL)$/.test(name);

function fromFile(name: string, file: string): string {
  let value;
  try {
    value = readFileSync(file, "utf8").trim();
  } catch (cause) {
    // Not the error's own words, which repeat the path: it may be the secret, given under the wrong name.
    const reason = errorCode(cause) ?? "unreadable";
    throw new Refusal("invalid", `${name}_FILE must be the path of a file that can be read (${reason}).`);
  }
  if (value === "") throw new Refusal("invalid", `${name}_FILE names ${file}, which is empty.`);
  return value;
}

export function variableValue(name: string, variables: Variables): string | undefined {
  const value = variables[name]?.trim();
  const file = isSecret(name) && variables[`${name}_FILE`]?.trim();
  if (value && file) throw new Refusal("invalid", `${name} and ${name}_FILE are both set. Keep one.`);
  return file ? fromFile(name, file) : value;
}

export function read<Shape extends z.ZodRawShape>(shape: Shape, variables: Variables) {
  const given = Object.fromEntries(
    Object.keys(shape).flatMap((name) => {
      const value = variableValue(name, variables);
      return value ? [[name, value] as const] : [];
    }),
  );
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
