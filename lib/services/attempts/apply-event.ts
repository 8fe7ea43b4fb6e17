import { eq } from "drizzle-orm";
import type { EventReceipt, RunnerEvent } from "@/lib/contracts/protocol";
import type { TaskSpec } from "@/lib/contracts/task";
import { entries, grades, logChunks, only, runs, submissions } from "@/lib/db";
import { own, type RawResults } from "@/lib/scoring";
import { secondsFromNow, type Transaction } from "../context";
import { finishRun, type Run } from "../runs/settle";
import { changeAttempt, endAttempt, requeue, retryOrHold, type Attempt } from "./lifecycle";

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
  });
  const origin = { runId: run.id, attemptId: attempt.id, createdAt: ctx.clock.now() };

  switch (event.type) {
    case "run.heartbeat":
    case "run.paused":
    case "run.resumed":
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
      if (attempt.agentEnd) return "ignored";
      await changeAttempt(ctx, attempt, { agentEnd: event.data.agentEnd, usage: event.data.usage });
      if (event.data.agentEnd)
        await ctx.db.update(runs).set({ status: "grading" }).where(eq(runs.id, run.id));
      return "applied";
    case "run.graded": {
      const grade = {
        ...origin,
        taskVersionId: run.taskVersionId,
        results: measured(held.spec, event.data.results),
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
  await ctx.db.update(runs).set({ status }).where(eq(runs.id, run.id));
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
  await endAttempt(ctx, held.attempt, { state: status, detail, timings: reported.timings });
  const { run } = held;
  if (status !== "infrastructure") return finishRun(ctx, run, status, detail);
  if (reported.stopped) return requeue(ctx, run, run.faults, "Tried again, as its runner was stopped.");
  return retryOrHold(ctx, run, detail ?? "The runner gave no reason.");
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
  return valid ? null : ({ status: "failed", detail: "It left no valid result." } as const);
}
