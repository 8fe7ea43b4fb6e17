import { z } from "zod";
import { hashSchema } from "./common";

/** Where an attempt goes on from, instead of the task's starting files. */
export const resumeSchema = z.object({
  cause: z.enum(["fault", "extension"]),
  /** The content hash of the checkpoint. */
  checkpoint: hashSchema,
  /** How much of the time limit the agent had used by then. */
  usedSec: z.number().nonnegative(),
});
export type Resume = z.infer<typeof resumeSchema>;
