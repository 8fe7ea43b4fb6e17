import { and, eq, gt, sql } from "drizzle-orm";
import { findingsRequestSchema } from "@/lib/contracts/findings";
import { findings } from "@/lib/db";
import { holdLease } from "../attempts/hold-lease";
import type { Context } from "../context";
import { parseSignedBody, type SignedRequest } from "../runners/authenticate";

const PAGE = 50;

/** What the run's attempts have found so far, oldest first, for the one that holds the lease to go on from. */
export async function handOverFindings(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  body: Uint8Array,
) {
  const { run, bodySha256 } = await holdLease(ctx, request, attemptId);
  const { kind, after } = parseSignedBody(findingsRequestSchema, body, bodySha256);
  const rows = await ctx.db
    .select({ id: findings.id, finding: findings.finding })
    .from(findings)
    .where(and(eq(findings.runId, run.id), sql`${findings.kind} = ${kind}`, gt(findings.id, after)))
    .orderBy(findings.id)
    .limit(PAGE);
  return { findings: rows.map(({ finding }) => finding), next: rows[PAGE - 1]?.id ?? null };
}
