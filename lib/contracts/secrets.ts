import { z } from "zod";

export const secretNameSchema = z
  .string()
  .regex(/^[A-Za-z_][A-Za-z0-9_]{0,63}$/, "must be a variable name, such as MY_KEY");

/** What the holder of an attempt's lease is given: each declared secret's value, by name. */
export const attemptSecretsSchema = z.object({
  secrets: z.record(secretNameSchema, z.string()),
  /** Variables that the attempt was given, and the lab has since replaced or deleted. Its files may hold them. */
  retired: z.array(z.object({ name: secretNameSchema, value: z.string() })).default([]),
});
export type AttemptSecrets = z.infer<typeof attemptSecretsSchema>;

/** A shorter value would be found in ordinary text, so it could not be scrubbed from a log. */
export const MIN_SECRET_CHARS = 8;
export const MAX_SECRET_BYTES = 8192;
export const MAX_LAB_SECRETS = 100;

/** A lab's own keys of these names never enter a sandbox: there, the names hold the run's token for its gateway. */
export const GATEWAY_KEY_NAMES = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];

/** Where a provider's key is looked for, unless agent.toml says otherwise. */
export const usualKeyName = (provider: string) => `${provider.toUpperCase().replaceAll("-", "_")}_API_KEY`;

/** The variables that a runner sets, and those that decide how a program is started. */
export const isReservedName = (name: string) =>
  /^(ASSAY_.*|LD_.*|PATH|HOME|TMPDIR|(OPENAI|ANTHROPIC)_BASE_URL|(HTTPS?|ALL|NO)_PROXY|__proto__)$/i.test(
    name,
  );
