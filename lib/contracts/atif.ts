import { z } from "zod";
import { textSchema } from "./common";

export const ATIF_VERSION = "ATIF-v1.7";

export const TRAJECTORY_LIMITS = {
  /** These two are for each account of an attempt. */
  steps: 500_000,
  bytes: 512 * 1024 * 1024,
  /** All of a step's texts together, the results of its calls included. */
  stepChars: 8_000_000,
  stepParts: 1000,
  /** A step of the agent's own file as it is written there, which must be held whole to be read. */
  fileStepChars: 32_000_000,
  fileDepth: 100,
} as const;

/** Texts travel and are stored in pieces, so that no request or query is long. */
export const PIECE_CHARS = 32 * 1024;
export const MAX_LABEL_CHARS = 200;
export const MAX_NOTICE_CHARS = 500;
/** Of the tools that a step calls, how many it can be found by. */
export const MAX_STEP_TOOLS = 100;
export const MAX_BATCH_RECORDS = 500;
export const MAX_KNOWN_REPLIES = 2000;

/** What the gateway saw, and what the agent says of itself. The two are never mixed. */
export const ACCOUNT_KINDS = ["gateway", "agent"] as const;
export type AccountKind = (typeof ACCOUNT_KINDS)[number];

export const STEP_SOURCES = ["system", "user", "agent"] as const;
export type StepSource = (typeof STEP_SOURCES)[number];

const name = textSchema(MAX_LABEL_CHARS);
const index = z.int32().nonnegative();
const amount = z.int().nonnegative();

/** ATIF allows a time with no zone. */
export const stepTimeSchema = z.iso
  .datetime({ offset: true, local: true })
  .max(40)
  .regex(/^[1-9]/);

/** All of a step but its texts. */
export const stepFactsSchema = z.object({
  at: stepTimeSchema.optional(),
  model: name.optional(),
  durationMs: amount.optional(),
  /** As in ATIF, `cachedTokens` are a part of these. */
  promptTokens: amount.optional(),
  cachedTokens: amount.optional(),
  completionTokens: amount.optional(),
  reasoningTokens: amount.optional(),
  costNanoUsd: amount.optional(),
  estimated: z.boolean().optional(),
  /** Null if the reply was cut off. */
  stopReason: name.nullable().optional(),
  /** History that the agent brought along, which did not happen here. */
  copied: z.boolean().optional(),
  /** How many messages before this one were left out, because they were recorded before an interruption. */
  omitted: amount.optional(),
  /** The agent dropped messages from its context before this call. */
  shortened: z.object({ from: amount, to: amount }).optional(),
  /** The system prompt changed, and this step holds only its new lines. */
  changedLines: z.boolean().optional(),
  /** The agent put this message into its history, ahead of earlier replies. */
  inserted: z.boolean().optional(),
  /** Of a model's reply, by which a later attempt knows it again. */
  digest: name.optional(),
});
export type StepFacts = z.infer<typeof stepFactsSchema>;

export const TOTALLED = ["promptTokens", "cachedTokens", "completionTokens", "costNanoUsd"] as const;

/**
 * `repeats`: the same request as that step's. `follows`: it goes on from there, and not from its conversation's
 * last step. `quotes`: its prompt holds that step's words. `delegated`: the agent's file names it as the parent.
 */
export const stepLinkSchema = z.object({
  kind: z.enum(["repeats", "follows", "quotes", "delegated"]),
  step: index,
});
export type StepLink = z.infer<typeof stepLinkSchema>;

/** A call's text is its tool's name, and its arguments are the parts that follow it. */
export const partLabelSchema = z.object({
  kind: z.enum(["message", "reasoning", "call", "argument", "result", "tools", "extra"]),
  /** The id of a call, or of the call that a result answers. */
  call: name.optional(),
  /** Of an argument. One with none holds all that the call was given. */
  name: name.optional(),
  /** The text is a value written as JSON. */
  json: z.boolean().optional(),
});
export type PartLabel = z.infer<typeof partLabelSchema>;
export type Part = PartLabel & { text: string };

export const agentIdentitySchema = z.object({ name, version: name, model: name.optional() });
export type AgentIdentity = z.infer<typeof agentIdentitySchema>;

/** Here a step is named by its place in the attempt's account, from 0, and a conversation by its first step. */
export const trajectoryRecordSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("step"),
    step: index,
    conversation: index,
    source: z.enum(STEP_SOURCES),
    tools: z.array(name).max(MAX_STEP_TOOLS),
    link: stepLinkSchema.optional(),
    facts: stepFactsSchema,
  }),
  /** It may come long after its step, as a tool's result does. A part's first piece has its label and length. */
  z.object({
    type: z.literal("text"),
    step: index,
    part: index.max(TRAJECTORY_LIMITS.stepParts),
    piece: index,
    label: partLabelSchema.extend({ chars: amount }).optional(),
    text: textSchema(PIECE_CHARS),
  }),
  z.object({ type: z.literal("agent"), agent: agentIdentitySchema }),
  z.object({ type: z.literal("notice"), text: textSchema(MAX_NOTICE_CHARS) }),
]);
export type TrajectoryRecord = z.infer<typeof trajectoryRecordSchema>;

/** The records between two byte positions of the runner's journal. */
export const trajectoryBatchSchema = z
  .object({
    kind: z.enum(ACCOUNT_KINDS),
    start: index,
    end: index,
    records: z.array(trajectoryRecordSchema).min(1).max(MAX_BATCH_RECORDS),
  })
  .refine(({ start, end }) => end > start, { path: ["end"], message: "must be after start" });
export type TrajectoryBatch = z.infer<typeof trajectoryBatchSchema>;

/** Where the next batch must start. One that starts anywhere else changes nothing. */
export const trajectoryReceiptSchema = z.object({ next: index });

export const knownRepliesSchema = z.object({ digests: z.array(name).max(MAX_KNOWN_REPLIES) });
