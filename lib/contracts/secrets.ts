import { z } from "zod";

export const secretNameSchema = z
  .string()
  .regex(/^[A-Za-z_][A-Za-z0-9_]{0,63}$/, "must be a variable name, such as MY_KEY");

/** What the holder of an attempt's lease is given: each declared secret's value, by name. */
export const attemptSecretsSchema = z.object({ secrets: z.record(secretNameSchema, z.string()) });
export type AttemptSecrets = z.infer<typeof attemptSecretsSchema>;
