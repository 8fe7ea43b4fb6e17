import { z } from "zod";

export const slugSchema = z
  .string()
  .regex(
    /^[a-z0-9][a-z0-9_-]{0,63}$/,
    "must be 1 to 64 lower-case letters, digits, hyphens or underscores, starting with a letter or digit",
  );

export const idSchema = z.uuid();

/** A SHA-256 digest in lower-case hex. */
export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/, "must be a SHA-256 digest in hex");

export const timeSchema = z.iso.datetime({ offset: true });

/** Null where there is none. */
export const figure = z.number().nullable();

export const namedSchema = z.object({ slug: z.string(), name: z.string() });

// Control characters, halves of surrogate pairs, and the marks that reorder the text around them.
export const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;

/** One line that a person typed and others will read. */
export const lineSchema = (max: number) =>
  z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(max, `must be at most ${max} characters`)
    .refine((text) => !UNPRINTABLE.test(text), "must be one line, with no control characters");

/** PostgreSQL can store text only without NUL and broken surrogate pairs. */
const storable = z.refine<string>(
  (text) => !/[\0\p{Cs}]/u.test(text),
  "must not contain NUL characters or invalid Unicode",
);

/** Free text. */
export const textSchema = (max: number) =>
  z.string().max(max, `must be at most ${max} characters`).check(storable);

export const webUrlSchema = z
  .url({ protocol: /^https?$/, error: "must be an http or https address" })
  .check(storable);

/** One sentence that names each field at fault. */
export function describeIssues(error: Pick<z.ZodError, "issues">): string {
  const shown = error.issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length > 0 ? `${path.map(String).join(".")}: ${message}` : message));
  const more = error.issues.length - shown.length;
  return shown.join("; ") + (more > 0 ? `; and ${more} more` : "");
}
