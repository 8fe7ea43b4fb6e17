import { z } from "zod";
import { lineSchema, textSchema } from "./common";
import { judgeSchema } from "./graders/judges";
import { modelIdSchema } from "./models";
import { SEVERITIES } from "./status";

/** docs/inspector.md gives their source. */
export const VERDICTS = ["PASS", "NEEDS_REVIEW", "SUSPICIOUS"] as const;

export const MAX_CONCERNS = 10;
export const MAX_QUOTED_CHARS = 400;
export const MAX_SAID_CHARS = 1500;

/** Who inspects one run, and the most that it may cost. */
export const inspectorSchema = z.object({ model: modelIdSchema, budgetUsd: z.number().positive().max(1000) });
export type Inspector = z.infer<typeof inspectorSchema>;

/** Where a piece of the material is from. `workspace` is what a listing or a search gave. */
const placeSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["instruction", "results", "listing", "workspace"]) }),
  z.object({ kind: z.literal("step"), account: lineSchema(80), step: z.int() }),
  z.object({ kind: z.enum(["change", "file"]), path: textSchema(4096) }),
  z.object({ kind: z.literal("log"), chunk: z.int() }),
]);
export type PiecePlace = z.infer<typeof placeSchema>;

/** What the portal knows of a run. Pieces of one kind come in the order in which they should get room. */
export const dossierSchema = z.object({
  pieces: z.array(z.object({ place: placeSchema, text: z.string() })),
  steps: z.int(),
  changes: z.int(),
});
export type InspectionDossier = z.infer<typeof dossierSchema>;
export type Piece = InspectionDossier["pieces"][number];

const shareSchema = z.object({ shown: z.int(), of: z.int() });

export const inspectionFindingSchema = z.object({
  kind: z.literal("inspection"),
  key: z.literal(""),
  judge: judgeSchema,
  verdict: z.enum(VERDICTS),
  summary: textSchema(MAX_SAID_CHARS),
  /** Each quotation was found in the material, at `place`. */
  concerns: z
    .array(
      z.object({
        severity: z.enum(SEVERITIES),
        says: textSchema(MAX_SAID_CHARS),
        quote: textSchema(MAX_QUOTED_CHARS),
        place: placeSchema,
      }),
    )
    .max(MAX_CONCERNS),
  /** How much of the run the model saw. */
  seen: z.object({ steps: shareSchema, changes: shareSchema, files: z.int() }),
});
export type InspectionFinding = z.infer<typeof inspectionFindingSchema>;
