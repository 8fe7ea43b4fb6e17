import { z } from "zod";
import { describeIssues, slugSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { likelyKey } from "./likely-key";
import { quote, quoteAll } from "./wording";

const TYPE_NAMES: Record<string, string> = {
  string: "text in quotes",
  number: "a finite number, with no quotes",
  int: "a whole number",
  boolean: "true or false, with no quotes",
  array: "a list: [...] for values, or a [[double-bracketed]] header for each table",
  object: "a table, under a [single-bracketed] header",
};

/** Checks what `readToml` gave, and words each fault for the person who typed the file. */
export function parseFields<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  fileName: string,
  advice: readonly string[] = [],
): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: wordIssue });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map((issue) => ({ ...issue, path: namePath(issue.path, value) }));
  throw new Refusal(
    "invalid",
    [`${fileName}: ${describeIssues(new z.ZodError(issues))}.`, ...advice].join(" "),
  );
}

/** No one numbers the tables of a file from 0, so one in a list goes by its slug or its place. */
function namePath(path: PropertyKey[], root: unknown): string[] {
  const names: string[] = [];
  let value = root;
  for (const key of path) {
    value = member(value, key);
    if (typeof key !== "number") {
      names.push(String(key));
      continue;
    }
    const slug = slugSchema.safeParse(member(value, "slug")).data;
    names.push(`${names.pop() ?? ""}[${slug ?? `#${key + 1}`}]`);
  }
  return names;
}

const member = (value: unknown, key: PropertyKey): unknown =>
  typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;

function oneOf(choices: readonly unknown[], given: unknown): string {
  const listed = choices.map((choice) => quote(String(choice))).join(", ");
  return `must be one of ${listed}${typeof given === "string" ? `, not ${quote(given)}` : ""}`;
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is required"
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return oneOf(issue.values, issue.input);
    case "invalid_union":
      return issue.discriminator && Array.isArray(issue.options)
        ? oneOf(issue.options, member(issue.input, issue.discriminator))
        : "has none of the forms that it may take";
    case "invalid_key":
      return `is not allowed as a key: ${issue.issues[0]?.message ?? "rename it"}`;
    case "too_small":
      return issue.origin === "array"
        ? "must not be empty"
        : `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `must ${issue.origin === "array" ? `have at most ${issue.maximum} items` : `be at most ${issue.maximum}`}`;
    case "unrecognized_keys": {
      const known = Object.keys(member(issue.inst, "shape") ?? {});
      const meant = likelyKey(issue.keys[0] ?? "", known);
      const fix = meant ? `did you mean ${quote(meant)}?` : `the keys here are ${known.join(", ")}`;
      return `unknown key${issue.keys.length > 1 ? "s" : ""} ${quoteAll(issue.keys)} (${fix})`;
    }
    default:
      return undefined;
  }
}
