import { z } from "zod";
import { timeSchema } from "./common";

const DAY = z.iso.date();
const NOT_A_CUTOFF = 'must be a month or a day, such as "2025-03" or "2025-03-31"';

/** The last month or day that a model was trained on. TOML reads a day with no quotes as a date. */
export const cutoffSchema = z.preprocess(
  (given) =>
    given instanceof Date && !Number.isNaN(given.getTime()) ? given.toISOString().slice(0, 10) : given,
  z
    .string({ error: NOT_A_CUTOFF })
    .trim()
    .refine((text) => DAY.safeParse(text.length === 7 ? `${text}-01` : text).success, NOT_A_CUTOFF),
);

/** Sorts as the last day that a cut-off may mean, so that a paper from within its month counts as seen. */
export const latestDay = (cutoff: string) => (cutoff.length === 7 ? `${cutoff}-31` : cutoff);

export const MAX_EMBARGO_DAYS = 730;
export const MAX_REVIEW_LINKS = 20;

/** What it took to get an entry's figures. */
export const tallySchema = z.object({
  /** Every run that it was given, whatever became of it. Smoke runs are left out. */
  registered: z.int(),
  /** Further attempts after the portal's own faults, each with its run's seed. */
  retries: z.int(),
  /** Its lab's other entries on this benchmark, private, embargoed and withdrawn ones included. */
  otherEntries: z.int(),
});
export type Tally = z.infer<typeof tallySchema>;

export const withdrawalSchema = z.object({
  at: timeSchema,
  by: z.enum(["lab", "maintainer"]),
  reason: z.string().nullable(),
  /** When it came back, with all its runs. */
  returnedAt: timeSchema.nullable(),
});
export type Withdrawal = z.infer<typeof withdrawalSchema>;

/** What an entry that was withdrawn in public leaves on its board. */
export const markerSchema = withdrawalSchema.extend({
  entry: z.object({ id: z.string(), name: z.string(), model: z.string().nullable() }),
  lab: z.object({ slug: z.string(), name: z.string() }),
  track: z.string().nullable(),
});
export type Marker = z.infer<typeof markerSchema>;
