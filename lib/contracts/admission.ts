import { z } from "zod";
import { counted } from "./amounts";
import { slugSchema } from "./common";
import { formatZonedTime } from "./format-time";
import { zonedTimeSchema } from "./zoned-time";

/** When a benchmark takes results, on which tracks, and how many from each lab. Null is no limit. */
export const admissionSchema = z.object({
  /** The first instant at which results are taken, in the zone that it was given in. */
  opensAt: z.string().nullable(),
  /** The first instant at which they are refused. */
  closesAt: z.string().nullable(),
  submissionsPerLab: z.int().nullable(),
  /** The rolling period of `submissionsPerLab`. Null counts them all. */
  periodDays: z.int().nullable(),
  entriesPerLab: z.int().nullable(),
  closedTracks: z.array(z.string()),
});
export type Admission = z.infer<typeof admissionSchema>;

export const UNRESTRICTED: Admission = {
  opensAt: null,
  closesAt: null,
  submissionsPerLab: null,
  periodDays: null,
  entriesPerLab: null,
  closedTracks: [],
};

const upTo = (max: number) =>
  z
    .int("must be a whole number, with no quotes")
    .min(1, "must be at least 1")
    .max(max, `must be at most ${max}`);
const [quota, days] = [upTo(1_000_000), upTo(3650)];

/** What is left out stays as it is, and null lifts a limit. */
export const admissionChangeSchema = z
  .strictObject({
    opensAt: zonedTimeSchema.nullable(),
    closesAt: zonedTimeSchema.nullable(),
    submissionsPerLab: quota.nullable(),
    periodDays: days.nullable(),
    entriesPerLab: quota.nullable(),
  })
  .partial();

export function whyNeverOpen({ opensAt, closesAt }: Admission): string | null {
  return opensAt && closesAt && Date.parse(closesAt) <= Date.parse(opensAt)
    ? `the closing time, ${formatZonedTime(closesAt)}, must be after the opening time, ${formatZonedTime(opensAt)}`
    : null;
}

// TOML's own times arrive as dates that write themselves out with their offset.
const tomlTime = z.preprocess((time) => (time instanceof Date ? time.toISOString() : time), zonedTimeSchema);

/** The [submissions] table of a benchmark.toml. */
export const admissionTableSchema = z
  .strictObject({
    opens_at: tomlTime.optional(),
    closes_at: tomlTime.optional(),
    per_lab: quota.optional(),
    period_days: days.optional(),
    entries_per_lab: quota.optional(),
    closed_tracks: z.array(slugSchema).max(200).default([]),
  })
  .transform((table, context) => {
    const admission: Admission = {
      opensAt: table.opens_at ?? null,
      closesAt: table.closes_at ?? null,
      submissionsPerLab: table.per_lab ?? null,
      periodDays: table.period_days ?? null,
      entriesPerLab: table.entries_per_lab ?? null,
      closedTracks: [...new Set(table.closed_tracks)].sort(),
    };
    if (table.period_days && !table.per_lab) context.addIssue("period_days needs per_lab");
    const problem = whyNeverOpen(admission);
    if (problem) context.addIssue(problem);
    return admission;
  });

export const formatQuota = (submissions: number, periodDays: number | null) =>
  `${counted(submissions, "submission")} ${periodDays ? `in any ${periodDays === 1 ? "24 hours" : `${periodDays} days`}` : "in all"}`;

/** One sentence for each limit of time or number. They read no clock, as public pages are cached. */
export function describeAdmission(rules: Omit<Admission, "closedTracks">): string[] {
  const { opensAt, closesAt, submissionsPerLab, periodDays, entriesPerLab } = rules;
  return [
    opensAt && `Opening time: ${formatZonedTime(opensAt)}.`,
    closesAt && `Closing time: ${formatZonedTime(closesAt)}.`,
    submissionsPerLab && `A lab may make ${formatQuota(submissionsPerLab, periodDays)}.`,
    entriesPerLab && `A lab may have ${counted(entriesPerLab, "entry", "entries")}.`,
  ].filter((sentence) => typeof sentence === "string");
}
