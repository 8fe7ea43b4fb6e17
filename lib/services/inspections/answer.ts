import { eq } from "drizzle-orm";
import { type Evidence } from "@/lib/contracts/flags";
import { type InspectionFinding } from "@/lib/contracts/inspection";
import { SEVERITIES } from "@/lib/contracts/status";
import { flags, inspections } from "@/lib/db";
import type { Context, Transaction } from "../context";

/** The inspection that a run carries out, if it is one. */
export const inspectionBy = async ({ db }: Context, trialId: string) =>
  (await db.select().from(inspections).where(eq(inspections.trialId, trialId)))[0];

export function evidenceOf({ place, quote: excerpt }: InspectionFinding["concerns"][number]): Evidence {
  switch (place.kind) {
    case "step":
      return { ...place, excerpt };
    case "log":
      return { ...place, source: "agent", excerpt };
    case "change":
    case "file": {
      const of = place.kind === "change" ? "changes" : "workspace";
      return { kind: "file", of, path: place.path, line: null, excerpt };
    }
    default:
      return { kind: "fact", excerpt };
  }
}

/** Any verdict but a pass puts the inspected run before a person. */
export async function flagInspected(ctx: Transaction, trialId: string, finding: InspectionFinding) {
  const inspection = await inspectionBy(ctx, trialId);
  if (!inspection || finding.verdict === "PASS") return;
  const { verdict, summary, concerns } = finding;
  const gravest = SEVERITIES.find((severity) => concerns.some((one) => one.severity === severity));
  await ctx.db
    .insert(flags)
    .values({
      ...{ runId: inspection.runId, detector: "inspector", key: trialId, createdAt: ctx.clock.now() },
      severity: gravest ?? "moderate",
      summary: `The model ${inspection.model} says ${verdict}. ${summary}`,
      evidence: concerns.map(evidenceOf),
    })
    .onConflictDoNothing();
}
