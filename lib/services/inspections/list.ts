import { desc, eq } from "drizzle-orm";
import type { Inspections, InspectionView } from "@/lib/contracts/api/inspections";
import { toUsd } from "@/lib/contracts/models";
import { isFinal } from "@/lib/contracts/status";
import { inspections, runs } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { atOneMoment, type Context } from "../context";
import { findingsOf } from "../findings/read";
import { judgingCostOf } from "../judging/cost";
import { placeInQueue } from "../queue/places";
import { openRun } from "../runs/access";
import { evidenceOf } from "./answer";
import { whyNotInspect } from "./request";

const LISTED = 20;

export async function listInspections(ctx: Context, actor: Actor, runId: string): Promise<Inspections> {
  const opened = await openRun(ctx, requireMaintainer(actor), runId);
  return atOneMoment(ctx, async (ctx) => ({
    inspections: await describeInspections(ctx, runId),
    whyNot: await whyNotInspect(ctx, opened),
  }));
}

async function describeInspections(ctx: Context, runId: string): Promise<InspectionView[]> {
  const rows = await ctx.db
    .select({ trial: runs, model: inspections.model, createdAt: inspections.createdAt })
    .from(inspections)
    .innerJoin(runs, eq(runs.id, inspections.trialId))
    .where(eq(inspections.runId, runId))
    .orderBy(desc(runs.position))
    .limit(LISTED);

  const views: InspectionView[] = [];
  for (const { trial, model, createdAt } of rows) {
    const [found] = await findingsOf(ctx, trial.id, "inspection");
    const bill = await judgingCostOf(ctx, trial.id);
    views.push({
      id: trial.id,
      model,
      state: found ? "answered" : isFinal(trial.status) ? "unanswered" : "waiting",
      detail: found ? null : ((await placeInQueue(ctx, trial.id))?.waiting ?? trial.detail),
      requestedAt: createdAt.toISOString(),
      costUsd: bill && toUsd(bill.costNanoUsd + bill.unreportedNanoUsd),
      answer: found
        ? {
            ...{ verdict: found.verdict, summary: found.summary, seen: found.seen },
            prompt: found.judge.prompt,
            concerns: found.concerns.map((one) => ({
              ...{ severity: one.severity, says: one.says },
              evidence: evidenceOf(one),
            })),
          }
        : null,
    });
  }
  return views;
}
