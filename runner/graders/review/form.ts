import { z } from "zod";
import { DIMENSIONS, OVERALL_SCORES } from "@/lib/contracts/graders/review";
import { LOOKS_A_STEP, lookSchema } from "./looks";

export type Dimension = (typeof DIMENSIONS)[number];

/** The two kinds of integrity need the workspace, or the look-ups. */
export const MANUSCRIPT_DIMENSIONS = DIMENSIONS.filter((dimension) => !dimension.endsWith("-integrity"));

export const looksSchema = z.object({ looks: z.array(lookSchema).max(LOOKS_A_STEP) });

/** A small model never ends a text by itself, so a provider is asked to. A longer one is still a review. */
export const said = (maxLength: number) => z.string().trim().min(1).meta({ maxLength });
const points = z.array(said(400)).max(20).meta({ maxItems: 6 });

/** The reasons come before the scores, as a model writes in this order. */
const formOf = (dimensions: readonly Dimension[]) =>
  z.object({
    summary: said(800),
    strengths: points,
    weaknesses: points,
    integrity: said(1200),
    scores: z.object(Object.fromEntries(dimensions.map((name) => [name, z.int().min(1).max(10)]))),
    overall: z.literal(OVERALL_SCORES),
  });

export const panelFormSchema = formOf(DIMENSIONS);
export const manuscriptFormSchema = formOf(MANUSCRIPT_DIMENSIONS).omit({ integrity: true });

export type ReviewForm = z.infer<typeof manuscriptFormSchema> & { integrity?: string };
