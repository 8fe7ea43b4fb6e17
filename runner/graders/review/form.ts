import { z } from "zod";
import { DIMENSIONS, OVERALL_SCORES } from "@/lib/contracts/graders/review";
import { LOOKS_A_STEP, lookSchema } from "./looks";

export type Dimension = (typeof DIMENSIONS)[number];

/** The two kinds of integrity need the workspace, or the look-ups. */
export const MANUSCRIPT_DIMENSIONS = DIMENSIONS.filter((dimension) => !dimension.endsWith("-integrity"));

export const looksSchema = z.object({ looks: z.array(lookSchema).max(LOOKS_A_STEP) });

const said = z.string().trim().min(1);

/** The reasons come before the scores, as a model writes in this order. */
const formOf = (dimensions: readonly Dimension[]) =>
  z.object({
    summary: said,
    strengths: z.array(said).max(20),
    weaknesses: z.array(said).max(20),
    integrity: said,
    scores: z.object(Object.fromEntries(dimensions.map((name) => [name, z.int().min(1).max(10)]))),
    overall: z.literal(OVERALL_SCORES),
  });

export const panelFormSchema = formOf(DIMENSIONS);
export const manuscriptFormSchema = formOf(MANUSCRIPT_DIMENSIONS).omit({ integrity: true });

export type Form = z.infer<typeof manuscriptFormSchema> & { integrity?: string };
