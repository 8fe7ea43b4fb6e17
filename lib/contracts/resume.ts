import { z } from "zod";
import { hashSchema } from "./common";

/** Where an attempt goes on from, instead of the task's starting files. */
export const resumeSchema = z.object({
  cause: z.enum(["fault", "extension"]),
  /** The content hash of the workspace, as it was saved. */
  checkpoint: hashSchema,
  /** The content hash of the agent's ASSAY_LOGS at the same moment. Null if that was empty. */
  logs: hashSchema.nullable().default(null),
  /** How much of the time limit the agent had used by then, in the runs that this one extends too. */
  usedSec: z.number().nonnegative(),
});
export type Resume = z.infer<typeof resumeSchema>;

/**
 * What is kept of a run beside its final workspace: its starting files, its last checkpoint, ASSAY_LOGS, and what
 * its reproduce.sh left.
 */
export const ARTIFACT_KINDS = ["start", "checkpoint", "logs", "reproduction"] as const;
export type ArtifactKind = (typeof ARTIFACT_KINDS)[number];

/** What a runner says of a bundle that it sends. A workspace or a checkpoint names its logs, which were sent first. */
export const labelSchema = z.object({
  hash: hashSchema,
  logs: hashSchema.optional(),
  usedSec: z.coerce.number().nonnegative().optional(),
});
export type Label = z.infer<typeof labelSchema>;

/** The reply to a label sent alone. If the portal has those files, it takes them as sent. */
export const offerReplySchema = z.object({ known: z.boolean() });
