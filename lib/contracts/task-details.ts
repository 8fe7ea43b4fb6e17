import { z } from "zod";
import { taskSpecSchema } from "./task";

const spec = taskSpecSchema.shape;

/** What a form can change of a task. A key that is left out stays as it is, and null removes it. */
export const taskDetailsSchema = z
  .strictObject({
    title: spec.title,
    summary: spec.summary,
    category: spec.category,
    paper: spec.paper.unwrap().nullable(),
    license: spec.license.unwrap().nullable(),
    heldOut: z.boolean(),
    protected: spec.protected.unwrap(),
    tolerance: spec.tolerance.unwrap().nullable(),
    gradingTolerance: spec.gradingTolerance.unwrap().nullable(),
    visible: spec.visible.unwrap(),
    baseline: spec.baseline,
    reference: spec.reference,
    data: spec.data,
    subtasks: spec.subtasks,
  })
  .partial();
export type TaskDetails = z.infer<typeof taskDetailsSchema>;
