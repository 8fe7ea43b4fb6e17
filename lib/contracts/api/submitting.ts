import { z } from "zod";
import { agentFields, agentManifestSchema } from "../agent";
import { hashSchema, idSchema, namedSchema, slugSchema, timeSchema } from "../common";
import { grantSchema } from "../grant";
import { cutoffSchema } from "../ledger";
import { modelIdSchema } from "../models";
import { secretNameSchema } from "../secrets";
import { gitSourceSchema, imageSchema } from "../sources";
import { VISIBILITIES } from "../status";
import { zonedTimeSchema } from "../zoned-time";
import type { Endpoint } from "./endpoint";
import { byId, pageSchemaOf } from "./shared";
import {
  newSubmissionSchema,
  runTrackSchema,
  submissionsQuerySchema,
  submissionSummarySchema,
  submissionViewSchema,
} from "./submissions";

const flag = z.stringbool({ error: "must be true or false" }).default(false);

/** Strict, so that a mistyped `private` cannot publish a result. */
export const submitOptionsSchema = z.strictObject({
  benchmark: z.string({ error: "is required" }).pipe(slugSchema),
  /** Needed only by someone in several labs; a token has its own. */
  lab: slugSchema.optional(),
  track: slugSchema.optional(),
  private: flag,
  /** Keeps the entry private until then, and then publishes it. */
  embargoUntil: zonedTimeSchema.optional(),
  /** Its model's, where agent.toml does not say. It is no part of the agent's hash. */
  trainingCutoff: cutoffSchema.optional(),
  /** One run on the first task, never ranked and seen only by the lab. */
  smoke: flag,
  /** For maintainers: the agent's git address or image may be a private one. */
  privateSource: flag,
});
export type SubmitOptions = z.infer<typeof submitOptionsSchema>;

/** The secret that holds the key for `model`. By default PROVIDER_API_KEY; null for a provider that needs none. */
const key = secretNameSchema.nullable().optional();

const { name, description, model, models, secrets, keys, command, setup, resume } = agentFields;
const declared = { name: name.optional(), description, model, key, models, secrets, keys };

/** The agents that need no upload, by the field that marks each. */
export const AGENT_REFERENCES = {
  ready: z.strictObject({ ready: slugSchema, model: modelIdSchema, key }),
  git: gitSourceSchema.extend({ ...declared, image: imageSchema.optional() }),
  image: z.strictObject({ image: imageSchema, command: command.unwrap(), setup, resume, ...declared }),
};
export const agentReferenceSchema = z.union(Object.values(AGENT_REFERENCES));
export type AgentReference = z.output<typeof agentReferenceSchema>;
export type AgentReferenceInput = z.input<typeof agentReferenceSchema>;

export const readyAgentSchema = namedSchema.extend({
  description: z.string(),
  /** What it needs of a provider, as a sentence. */
  api: z.string().nullable(),
  excludedProviders: z.array(z.string()),
  exampleModel: modelIdSchema,
});
export type ReadyAgentView = z.infer<typeof readyAgentSchema>;

export const submissionCheckSchema = z.object({
  manifest: agentManifestSchema,
  agentHash: hashSchema,
  bytes: z.int(),
  fileCount: z.int(),
  /** The first 100. */
  files: z.array(z.object({ path: z.string(), bytes: z.int() })),
  lab: namedSchema,
  benchmark: namedSchema,
  track: runTrackSchema,
  runCount: z.int(),
  visibility: z.enum(VISIBILITIES),
  embargoUntil: timeSchema.nullable(),
  trainingCutoff: z.string().nullable(),
  /** The tasks whose source papers are older than that. */
  cutoffLaterThan: z.array(z.string()),
  /** The lab's other entries on this benchmark. Each of its rows shows their number, private ones included. */
  otherEntries: z.int(),
  sandboxed: z.boolean(),
  /** The entry that these runs would be added to, if the lab has submitted this agent before. */
  existingEntry: idSchema.nullable(),
  /** Null if the agent gets no model through the gateway, and no secret. */
  grant: grantSchema.nullable(),
  /** The most that all its runs together can spend through the gateway. */
  maxCostUsd: z.number(),
  notices: z.array(z.string()),
});
export type SubmissionCheck = z.infer<typeof submissionCheckSchema>;

export const submissionEndpoints = {
  listReadyAgents: {
    method: "GET",
    path: "/ready-agents",
    summary: "The agents that can be submitted with only a model and a key",
    access: "public",
    response: z.object({ items: z.array(readyAgentSchema) }),
  },
  checkSubmission: {
    method: "POST",
    path: "/submissions/check",
    summary: "Say what submitting this agent would do, and store nothing",
    access: "signed-in",
    query: submitOptionsSchema,
    upload: true,
    response: submissionCheckSchema,
  },
  createSubmission: {
    method: "POST",
    path: "/submissions",
    summary: "Submit an agent. A repeat with the same Idempotency-Key gives the first submission",
    access: "signed-in",
    query: submitOptionsSchema,
    upload: true,
    status: 201,
    response: newSubmissionSchema,
  },
  listSubmissions: {
    method: "GET",
    path: "/submissions",
    summary: "The submissions of the caller's labs, newest first",
    access: "signed-in",
    query: submissionsQuerySchema,
    response: pageSchemaOf(submissionSummarySchema),
  },
  getSubmission: {
    method: "GET",
    path: "/submissions/{id}",
    summary: "A submission and its runs",
    access: "public",
    params: byId,
    response: submissionViewSchema,
  },
  cancelSubmission: {
    method: "POST",
    path: "/submissions/{id}/cancel",
    summary: "Cancel what is left of a submission. Runs that have begun count as failed",
    access: "signed-in",
    params: byId,
    response: submissionViewSchema,
  },
  downloadAgent: {
    method: "GET",
    path: "/submissions/{id}/agent",
    summary: "The frozen agent, as tar.gz. Outside its lab, 404",
    access: "public",
    params: byId,
  },
} as const satisfies Record<string, Endpoint>;
