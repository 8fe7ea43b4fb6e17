import { z } from "zod";
import {
  ACCOUNT_KINDS,
  agentIdentitySchema,
  MAX_LABEL_CHARS,
  partLabelSchema,
  STEP_SOURCES,
  stepFactsSchema,
  stepLinkSchema,
} from "../atif";
import { textSchema } from "../common";
import type { Endpoint } from "./endpoint";
import { byId } from "./shared";

const count = (min: number) =>
  z.coerce
    .number<string | number>("must be a whole number")
    .int("must be a whole number")
    .min(min)
    .max(2 ** 31 - 1);

const accountQuerySchema = z.object({
  /** If absent, the gateway's, or failing that the agent's latest. */
  account: z
    .string()
    .regex(/^(gateway|agent-[1-9]\d{0,5})$/, "must be gateway, or agent- and an attempt's number")
    .optional(),
});

const accountSchema = z.object({
  account: z.string(),
  kind: z.enum(ACCOUNT_KINDS),
  /** The one that left the agent's file. The gateway's account runs through them all. */
  attempt: z.int().nullable(),
  agent: agentIdentitySchema.nullable(),
  steps: z.int(),
  conversations: z.int(),
  promptTokens: z.number().nullable(),
  cachedTokens: z.number().nullable(),
  completionTokens: z.number().nullable(),
  costNanoUsd: z.number().nullable(),
  /** With the number of steps that call each, most used first. */
  tools: z.array(z.object({ name: z.string(), steps: z.int() })),
  notices: z.array(z.string()),
});
export type Account = z.infer<typeof accountSchema>;

const accountsSchema = z.object({ accounts: z.array(accountSchema), live: z.boolean() });
export type Accounts = z.infer<typeof accountsSchema>;

export const stepQuerySchema = accountQuerySchema.extend({
  /** Literal text, in any case. */
  q: textSchema(200).optional(),
  source: z.enum(STEP_SOURCES).optional(),
  tool: textSchema(MAX_LABEL_CHARS).optional(),
  conversation: count(1).optional(),
  after: count(0).optional(),
  /** Gives the last steps before this one, in their usual order. */
  before: count(1).optional(),
  limit: count(1).max(100).default(50),
});
export type StepQuery = z.infer<typeof stepQuerySchema>;

const partViewSchema = partLabelSchema.extend({
  part: z.int(),
  chars: z.int(),
  /** Its beginning. */
  text: z.string(),
  /** The surroundings of its first match, if that is not within `text`. */
  excerpt: z.string().nullable(),
});
export type PartView = z.infer<typeof partViewSchema>;

const stepViewSchema = stepFactsSchema.omit({ digest: true }).extend({
  /** From 1. It never changes. */
  number: z.int(),
  attempt: z.int(),
  conversation: z.int(),
  source: z.enum(STEP_SOURCES),
  link: stepLinkSchema.nullable(),
  parts: z.array(partViewSchema),
});
export type StepView = z.infer<typeof stepViewSchema>;

const stepPageSchema = z.object({
  steps: z.array(stepViewSchema),
  /** Pass as `after`, or as `before` if that was given, to read on. A long search may stop with no steps yet. */
  next: z.int().nullable(),
});
export type StepPage = z.infer<typeof stepPageSchema>;

const byStep = byId.extend({ step: count(1) });
const JSON_FILE = { mediaType: "application/json" };

export const trajectoryEndpoints = {
  getTrajectory: {
    method: "GET",
    path: "/runs/{id}/trajectory",
    summary: "The accounts of what a run's agent did, with their totals. Outside its lab, 404",
    access: "public",
    params: byId,
    response: accountsSchema,
  },
  listSteps: {
    method: "GET",
    path: "/runs/{id}/trajectory/steps",
    summary: "Page through a trajectory, or search it. Long texts are folded",
    access: "public",
    params: byId,
    query: stepQuerySchema,
    response: stepPageSchema,
  },
  downloadStep: {
    method: "GET",
    path: "/runs/{id}/trajectory/steps/{step}",
    summary: "One whole step, in ATIF",
    access: "public",
    params: byStep,
    query: accountQuerySchema,
    file: JSON_FILE,
  },
  readStepText: {
    method: "GET",
    path: "/runs/{id}/trajectory/steps/{step}/text",
    summary: "One of a step's texts, a stretch at a time",
    access: "public",
    params: byStep,
    query: accountQuerySchema.extend({ part: count(0), from: count(0).max(1e6).default(0) }),
    /** Pass `next` as `from` to read on. */
    response: z.object({ text: z.string(), next: z.int().nullable() }),
  },
  downloadTrajectory: {
    method: "GET",
    path: "/runs/{id}/trajectory/download",
    summary: "A trajectory, or one of its conversations, as an ATIF file",
    access: "public",
    params: byId,
    query: accountQuerySchema.extend({ conversation: count(1).optional() }),
    file: JSON_FILE,
  },
} as const satisfies Record<string, Endpoint>;

/** The page also opens at one step, or at the newest. */
export const trajectoryPageQuerySchema = stepQuerySchema
  .omit({ limit: true })
  .extend({ step: count(1).optional(), at: z.literal("end").optional() });
export type TrajectoryPageQuery = z.infer<typeof trajectoryPageQuerySchema>;
