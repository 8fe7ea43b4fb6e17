import { z } from "zod";
import { REQUIREMENT_TYPES } from "@/lib/scoring/rubric";
import { textSchema, timeSchema } from "../common";
import { judgeSchema, NO_ANSWER } from "../graders/judges";
import { monitorFindingSchema, reproductionFindingSchema } from "../graders/rubric";
import type { Endpoint } from "./endpoint";
import { rubricScoreSchema } from "./rubrics";
import { FILE_SETS } from "./run-files";
import { byId, doneSchema } from "./shared";

export const MAX_DECISION_CHARS = 2000;

const gradeSchema = z.literal([0, 1]).nullable();
const typeSchema = z.enum(REQUIREMENT_TYPES);
const flagSchema = monitorFindingSchema.shape.flags.element;
export type MonitorFlagView = z.infer<typeof flagSchema>;

/** `by` is the maintainer's name, for the run's lab and the maintainers. */
const decision = { by: z.string().nullable(), at: timeSchema };

export const runRubricSchema = rubricScoreSchema.extend({
  codeDev: z.boolean(),
  /** Whether the caller may read the requirements and the reasons. If not, those are null. */
  readable: z.boolean(),
  /** Whether any leaf has been put to the judge. */
  begun: z.boolean(),
  /** How many leaves have a maintainer's grade in place of the judge's. */
  overridden: z.int(),
  /** Changes whenever a leaf does. */
  revision: z.string(),
  types: z.array(rubricScoreSchema.extend({ type: typeSchema })),
  judge: z.object({ model: z.string(), prompt: z.string().nullable() }),
  /** `log` is null outside the run's lab. */
  reproduction: reproductionFindingSchema
    .pick({ ended: true, exitCode: true, durationMs: true, written: true })
    .extend({ log: z.string().nullable() })
    .nullable(),
  /** Null outside the run's lab, and until the monitor has looked. */
  flags: z.array(flagSchema).nullable(),
  /** Newest first. `address` is that of the monitor's flag that was confirmed, and null in any other ruling. */
  rulings: z.array(
    z.object({ disqualifies: z.boolean(), address: z.string().nullable(), reason: z.string(), ...decision }),
  ),
  canOverride: z.boolean(),
  canRule: z.boolean(),
});
export type RunRubric = z.infer<typeof runRubricSchema>;

const nodeSchema = z.object({
  /** Its place at each level of the whole rubric, from 1, such as 2.1.4. */
  path: z.string(),
  requirement: z.string().nullable(),
  weight: z.number(),
  /** How much of the run's score it can give. */
  share: z.number(),
  /** They differ while a leaf that counts has no grade. */
  low: z.number(),
  high: z.number(),
  leaves: z.int(),
  /** Null for a node that has children. */
  leaf: z.object({ type: typeSchema.nullable(), grade: gradeSchema, overridden: z.boolean() }).nullable(),
});
export type NodeView = z.infer<typeof nodeSchema>;

/** Where `GET /runs/{id}/files/text` finds a file that the judge knew by `name`. */
const shownFileSchema = z.object({ name: z.string(), of: z.enum(FILE_SETS), path: z.string() });
export type ShownFile = z.infer<typeof shownFileSchema>;

const leafSchema = z.object({
  /** The judge's own, whatever a maintainer has decided. Null if it was not asked yet. */
  verdict: z
    .object({
      grade: gradeSchema,
      problem: z.enum(NO_ANSWER).nullable(),
      reason: z.string().nullable(),
      /** Null where a rule decided. */
      judge: judgeSchema.nullable(),
      /** These two are null for those who may not read both the rubric and the run's files. */
      evidence: z
        .array(z.object({ file: shownFileSchema, line: z.int().nullable(), quote: z.string() }))
        .nullable(),
      files: z.array(shownFileSchema).nullable(),
    })
    .nullable(),
  /** Newest first. One with no grade withdrew the one before it. */
  overrides: z.array(z.object({ grade: gradeSchema, reason: z.string().nullable(), ...decision })),
});
export type LeafView = z.infer<typeof leafSchema>;

export const reasonSchema = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .pipe(textSchema(MAX_DECISION_CHARS));

const overrideSchema = z.strictObject({
  grade: gradeSchema.describe("1 or 0, or null to go back to the judge's verdict"),
  reason: reasonSchema,
});
export type OverrideRequest = z.infer<typeof overrideSchema>;

const rulingSchema = z.strictObject({
  flag: z
    .int()
    .nonnegative()
    .nullable()
    .describe("Its place in `flags`, from 0, or null to withdraw a confirmation"),
  reason: reasonSchema,
});
export type RulingRequest = z.infer<typeof rulingSchema>;

const byLeaf = byId.extend({ path: z.string().max(400) });
const reading = { method: "GET", access: "public" } as const;
const deciding = { method: "POST", access: "maintainer", status: 201, response: doneSchema } as const;

export const runRubricEndpoints = {
  getRunRubric: {
    ...reading,
    path: "/runs/{id}/rubric",
    summary:
      "How a model judged a run against its task's rubric: the score or its range, the reproduction and the flags",
    params: byId,
    response: runRubricSchema,
  },
  listRubricNodes: {
    ...reading,
    path: "/runs/{id}/rubric/nodes",
    summary: "Every node under the rubric's root, each before its children",
    params: byId,
    query: z.strictObject({ requirements: z.stringbool().default(true) }),
    response: z.object({ nodes: z.array(nodeSchema) }),
  },
  getRubricLeaf: {
    ...reading,
    path: "/runs/{id}/rubric/leaves/{path}",
    summary: "The judge's verdict on one leaf, and any overrides",
    params: byLeaf,
    response: leafSchema,
  },
  downloadGradedTree: {
    ...reading,
    path: "/runs/{id}/rubric/download",
    summary: "The graded tree, with overrides, as `assay rubric score` reads it",
    params: byId,
    file: { mediaType: "application/json" },
  },
  overrideLeaf: {
    ...deciding,
    path: "/runs/{id}/rubric/leaves/{path}/overrides",
    summary: "Grade a leaf in the judge's place, or withdraw that. The run gets a new grade",
    params: byLeaf,
    body: overrideSchema,
  },
  ruleOnFlag: {
    ...deciding,
    path: "/runs/{id}/rubric/rulings",
    summary: "Confirm a flag of the monitor's, which disqualifies the run, or withdraw that",
    params: byId,
    body: rulingSchema,
  },
} as const satisfies Record<string, Endpoint>;
