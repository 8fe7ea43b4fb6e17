import { z } from "zod";
import { admissionChangeSchema, admissionSchema } from "../admission";
import { lineSchema, namedSchema, slugSchema } from "../common";
import { allowedHostSchema, NETWORKS } from "../network";
import { budgetSchema } from "../published";
import type { Endpoint } from "./endpoint";
import { bySlug, trackViewSchema } from "./shared";

const rulesSchema = admissionSchema.omit({ closedTracks: true }).extend({
  benchmark: namedSchema,
  /** By the portal's clock. */
  state: z.enum(["upcoming", "open", "closed"]),
  /** Agents go to the first open one unless they name another. */
  tracks: z.array(trackViewSchema.extend({ closed: z.boolean() })),
  /** What the caller's labs have used of the quotas. Empty for a visitor. */
  labs: z.array(z.object({ lab: namedSchema, submissions: z.int(), entries: z.int() })),
});
export type RulesView = z.infer<typeof rulesSchema>;
export type StandingRules = Omit<RulesView, "state" | "labs">;

const trackLimitsSchema = z
  .strictObject({
    timeSec: z.int32().positive(),
    budgetUsd: z.number().nonnegative().max(1_000_000).default(0),
    cpus: z.number().positive().max(4096),
    memoryMb: z.int32().positive(),
    diskMb: z.int32().positive(),
    processes: z.int32().positive().default(256),
    gpus: z.int32().nonnegative().default(0),
    network: z.enum(NETWORKS).default("none"),
    allow: z.array(allowedHostSchema).min(1).max(200).optional(),
    extends: slugSchema.optional(),
    overridesTasks: z.boolean().optional(),
    hint: z.boolean().optional(),
  })
  .refine(({ network, allow }) => (network === "allow-list") === (allow !== undefined), {
    error: 'the network "allow-list" and a list of allowed hosts go together',
  });

const { hours, usd, hardware } = budgetSchema.shape;
/** What is left out is unknown. */
const trackBudgetSchema = z.strictObject({
  hours: hours.default(null),
  usd: usd.default(null),
  hardware: hardware.default(null),
});

const trackFields = {
  name: lineSchema(80),
  /** For a track that agents run on here. */
  limits: trackLimitsSchema.optional(),
  /** For one that holds only results from elsewhere. */
  budget: trackBudgetSchema.optional(),
};

const newTrackSchema = z
  .strictObject({ slug: slugSchema, ...trackFields })
  .refine(({ limits, budget }) => !limits !== !budget, {
    error: "give either limits, for agents to run here, or a budget, for results from elsewhere",
  });
export type NewTrack = z.infer<typeof newTrackSchema>;

const trackChangeSchema = z.strictObject({ ...trackFields, closed: z.boolean() }).partial();
export type TrackChange = z.infer<typeof trackChangeSchema>;
export type RulesChange = z.infer<typeof admissionChangeSchema>;

const byTrack = bySlug.extend({ track: slugSchema });

export const ruleEndpoints = {
  getRules: {
    method: "GET",
    path: "/benchmarks/{slug}/rules",
    summary: "When a benchmark takes results, its tracks and quotas, and what the caller's labs have used",
    access: "public",
    params: bySlug,
    response: rulesSchema,
  },
  changeRules: {
    method: "PATCH",
    path: "/benchmarks/{slug}/rules",
    summary: "Set opening and closing times, each with its zone, and quotas. Null lifts one",
    access: "maintainer",
    params: bySlug,
    body: admissionChangeSchema,
    response: rulesSchema,
  },
  addTrack: {
    method: "POST",
    path: "/benchmarks/{slug}/tracks",
    summary: "Add a track",
    access: "maintainer",
    params: bySlug,
    body: newTrackSchema,
    status: 201,
    response: rulesSchema,
  },
  changeTrack: {
    method: "PATCH",
    path: "/benchmarks/{slug}/tracks/{track}",
    summary: "Rename, close or reopen a track, or replace its limits while it has no entry",
    access: "maintainer",
    params: byTrack,
    body: trackChangeSchema,
    response: rulesSchema,
  },
  removeTrack: {
    method: "DELETE",
    path: "/benchmarks/{slug}/tracks/{track}",
    summary: "Remove a track that nothing has run on",
    access: "maintainer",
    params: byTrack,
    response: rulesSchema,
  },
} as const satisfies Record<string, Endpoint>;
