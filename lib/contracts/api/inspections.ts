import { z } from "zod";
import { figure, idSchema, namedSchema, slugSchema, timeSchema } from "../common";
import { evidenceSchema } from "../flags";
import { inspectionFindingSchema, inspectorSchema } from "../inspection";
import type { Endpoint } from "./endpoint";
import { byId, bySlug, doneSchema } from "./shared";

/** It stands until the inspection's run ends, which is a little after its answer. */
export const INSPECTION_UNDER_WAY = "An inspection of this run is under way.";

const settings = {
  ...inspectorSchema.shape,
  automatic: z.boolean().default(false).describe("Inspect each run that is graded from now on"),
  perDay: z.int().min(1).max(10_000).default(50).describe("The most inspections in any 24 hours"),
};

const inspectorRequestSchema = z.strictObject({
  ...settings,
  lab: slugSchema.optional().describe("The lab of yours whose key pays"),
});
export type InspectorRequest = z.infer<typeof inspectorRequestSchema>;

const inspectorViewSchema = z.object({ ...settings, lab: namedSchema });
export type InspectorView = z.infer<typeof inspectorViewSchema>;

const { verdict, summary, seen, concerns } = inspectionFindingSchema.shape;

const inspectionSchema = z.object({
  /** The run that does the inspecting, and has its log. */
  id: idSchema,
  model: z.string(),
  state: z.enum(["waiting", "answered", "unanswered"]),
  /** Why there is no answer. */
  detail: z.string().nullable(),
  requestedAt: timeSchema,
  costUsd: figure,
  /** A model's judgment. It changes no score. */
  answer: z
    .object({
      ...{ verdict, summary, seen },
      prompt: z.string(),
      concerns: z.array(
        concerns.element.pick({ severity: true, says: true }).extend({ evidence: evidenceSchema }),
      ),
    })
    .nullable(),
});
export type InspectionView = z.infer<typeof inspectionSchema>;

const inspectionsSchema = z.object({
  /** Newest first. */
  inspections: z.array(inspectionSchema),
  /** Null if one can be asked for now. */
  whyNot: z.string().nullable(),
});
export type Inspections = z.infer<typeof inspectionsSchema>;

const ofBenchmark = { path: "/benchmarks/{slug}/inspector", access: "maintainer", params: bySlug } as const;
const ofRun = { path: "/runs/{id}/inspections", access: "maintainer", params: byId } as const;

export const inspectionEndpoints = {
  getInspector: {
    ...ofBenchmark,
    method: "GET",
    summary: "The model that inspects a benchmark's runs, if it has one",
    response: z.object({ inspector: inspectorViewSchema.nullable() }),
  },
  setInspector: {
    ...ofBenchmark,
    method: "PUT",
    summary: "Choose the model that inspects a benchmark's runs, and who pays for it",
    body: inspectorRequestSchema,
    response: inspectorViewSchema,
  },
  removeInspector: {
    ...ofBenchmark,
    method: "DELETE",
    summary: "Inspect no more runs. Inspections that have not ended are cancelled",
    response: doneSchema,
  },
  listInspections: {
    ...ofRun,
    method: "GET",
    summary: "What the model inspector said of a run",
    response: inspectionsSchema,
  },
  requestInspection: {
    ...ofRun,
    method: "POST",
    summary: "Have the benchmark's model inspector look at a run",
    status: 201,
    response: z.object({ id: idSchema }),
  },
} as const satisfies Record<string, Endpoint>;
