import { eq } from "drizzle-orm";
import type { EventReceipt, RunnerEvent } from "@/lib/contracts/protocol";
import type { TaskSpec } from "@/lib/contracts/task";
import { entries, findings, grades, logChunks, only, submissions } from "@/lib/db";
import { own, type RawResults } from "@/lib/scoring";
import { secondsFromNow, type Transaction } from "../context";
import { flagInspected, inspectionBy } from "../inspections/answer";
import { spentItsJudging } from "../judging/renew";
import { notifyLab } from "../notices/notify";
import { finishByOverrides } from "../rubrics/regrade";
import { changeRun, finishRun, type Run } from "../runs/settle";
import { JUDGE_BOOKS } from "../spending/books";
import { recordCalls } from "../spending/record-calls";
import { inheritStart } from "./artifacts";
import { awaitLab, changeAttempt, endAttempt, hold, requeue, retryOrHold, type Attempt } from "./lifecycle";

interface Held {
  attempt: Attempt;
  run: Run;
  spec: TaskSpec;
}

type Outcome = EventReceipt["outcome"];
type DataOf<Type> = Extract<RunnerEvent, { type: Type }>["data"];

/** Applies an event to a live attempt, whose run is locked. Any event renews the lease. */
export async function applyEvent(ctx: Transaction, held: Held, event: RunnerEvent): Promise<Outcome> {
  const { attempt, run } = held;
  await changeAttempt(ctx, attempt, {
    leaseExpiresAt: secondsFromNow(ctx, ctx.policy.leaseSec),
    state: attempt.state === "offered" ? "accepted" : attempt.state,
    waiting: event.type === "run.heartbeat" && !attempt.startedAt ? (event.data.waiting ?? null) : null,
  });
  const origin = { runId: run.id, attemptId: attempt.id, createdAt: ctx.clock.now() };

  switch (event.type) {
    case "run.heartbeat":
      return "applied";
    case "run.paused":
      return pause(ctx, held, event.data);
    case "run.resumed":
      if (event.data.after === "restart")
        await changeAttempt(ctx, attempt, { restarts: attempt.restarts + 1 });
      if (run.status === "paused") await changeRun(ctx, run, { status: "running", detail: null });
      return "applied";
    case "run.started":
      return start(ctx, held, event.data);
    case "run.log": {
      const { sequence, source, text } = event.data;
      return outcomeOf(
        await ctx.db
          .insert(logChunks)
          .values({ ...origin, sequence, source, text })
          .onConflictDoNothing()
          .returning({ id: logChunks.id }),
      );
    }
    case "run.usage":
      return account(ctx, held, event.data);
    case "run.charged":
      await recordCalls(ctx, attempt, event.data.calls, JUDGE_BOOKS);
      return "applied";
    case "run.found": {
      const { finding } = event.data;
      await ctx.db.insert(findings).values({ ...origin, kind: finding.kind, key: finding.key, finding });
      if (finding.kind === "inspection") await flagInspected(ctx, run.id, finding);
      return "applied";
    }
    case "run.graded": {
      const grade = {
        ...origin,
        taskVersionId: run.taskVersionId,
        results: measured(held.spec, event.data.results),
        notes: event.data.notes,
      };
      return outcomeOf(
        await ctx.db.insert(grades).values(grade).onConflictDoNothing().returning({ id: grades.id }),
      );
    }
    case "run.finished":
      await finish(ctx, held, event.data);
      return "applied";
  }
}

const outcomeOf = (inserted: unknown[]): Outcome => (inserted.length > 0 ? "applied" : "ignored");

async function start(
  ctx: Transaction,
  { attempt, run }: Held,
  { sandbox }: DataOf<"run.started">,
): Promise<Outcome> {
  if (attempt.startedAt) return "ignored";
  await changeAttempt(ctx, attempt, { state: "started", sandbox, startedAt: ctx.clock.now() });
  const status = attempt.gradeOnly || run.status === "grading" ? "grading" : "running";
  await changeRun(ctx, run, { status });
  await inheritStart(ctx, attempt, run);
  return "applied";
}

async function pause(
  ctx: Transaction,
  { run }: Held,
  { reason, needsLab }: DataOf<"run.paused">,
): Promise<Outcome> {
  if (run.status !== "running" && run.status !== "paused") return "ignored";
  await changeRun(ctx, run, { status: "paused", detail: reason });
  if (needsLab) await notifyLab(ctx, { runId: run.id, kind: "paused" });
  return "applied";
}

async function account(
  ctx: Transaction,
  { attempt, run }: Held,
  { usage, agentEnd, calls = [] }: DataOf<"run.usage">,
): Promise<Outcome> {
  if (calls.length > 0) await recordCalls(ctx, attempt, calls);
  if (attempt.agentEnd) return calls.length > 0 ? "applied" : "ignored";
  // A report that comes late, or is signed again, must not turn the figures back.
  const stale = (usage.usedSec ?? 0) < (attempt.usage?.usedSec ?? 0);
  if (agentEnd || !stale) await changeAttempt(ctx, attempt, { agentEnd, usage });
  if (agentEnd)
    await changeRun(ctx, run, { status: "grading", ...(run.status === "paused" && { detail: null }) });
  return "applied";
}

/** Only the task's own measured metrics are kept, each with a number or null. */
function measured({ subtasks }: TaskSpec, sent: RawResults): RawResults {
  return Object.fromEntries(
    subtasks.map(({ slug, metrics }) => [
      slug,
      Object.fromEntries(
        metrics
          .filter((metric) => !metric.meanOf)
          .map((metric) => [metric.slug, own(own(sent, slug), metric.slug) ?? null]),
      ),
    ]),
  );
}

async function finish(ctx: Transaction, held: Held, reported: DataOf<"run.finished">): Promise<void> {
  const { status, detail } = (await overrule(ctx, held, reported.status)) ?? reported;
  const handedBack = status === "infrastructure" && [reported.needsLab, reported.stopped].includes(true);
  await endAttempt(ctx, held.attempt, { state: status, detail, timings: reported.timings, handedBack });
  const { run } = held;
  const judged = held.spec.grader?.kind === "rubric" && status === reported.status && status !== "failed";
  if (judged && (await finishByOverrides(ctx, run))) return;
  if (status !== "infrastructure") return finishRun(ctx, run, status, detail);
  if (reported.needsLab) return awaitLab(ctx, run, detail ?? "The runner gave no reason.");
  if (reported.stopped) return requeue(ctx, run, run.faults, "Tried again, as its runner was stopped.");
  if (await spentItsJudging(ctx, held.attempt.id))
    return hold(ctx, run, `Held for a maintainer, as its judging budget is spent. ${detail ?? ""}`.trim());
  await retryOrHold(ctx, run, detail ?? "The runner gave no reason.");
}

/** Another ending, if the one reported does not agree with what the attempt itself has sent. */
async function overrule(ctx: Transaction, { attempt, run }: Held, status: DataOf<"run.finished">["status"]) {
  if (status === "infrastructure") return null;
  if (attempt.sandbox === "none") {
    const { sandboxed } = only(
      await ctx.db
        .select({ sandboxed: entries.sandboxed })
        .from(submissions)
        .innerJoin(entries, eq(entries.id, submissions.entryId))
        .where(eq(submissions.id, run.submissionId)),
    );
    if (sandboxed) return { status: "infrastructure", detail: "The runner ran it with no sandbox." } as const;
  }
  if (status === "failed") return null;
  const [grade] = await ctx.db.select().from(grades).where(eq(grades.attemptId, attempt.id));
  if (!grade)
    return { status: "infrastructure", detail: "The runner reported it graded, but sent no grade." } as const;
  const valid = Object.values(grade.results).some((metrics) =>
    Object.values(metrics).some((value) => value !== null),
  );
  if (valid || (await inspectionBy(ctx, run.id))) return null;
  return { status: "failed", detail: "It left no valid result." } as const;
}
