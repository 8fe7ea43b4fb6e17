import { sql } from "drizzle-orm";
import { reruns, runs, submissions } from "@/lib/db";

/** For a query of `runs`: a correction made it, in place of another. */
export const isRerun = sql<boolean>`exists (select from ${reruns} where ${reruns.runId} = ${runs.id})`;

/** For a query of `submissions`: a correction made it, and no lab. */
export const isRerunSubmission = sql<boolean>`exists (
  select from ${reruns} join ${runs} as again on again.id = ${reruns.runId}
  where again.submission_id = ${submissions.id}
)`;
