import { randomUUID } from "node:crypto";
import { and, eq, notExists } from "drizzle-orm";
import { attempts, only, reruns, runs, submissions } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import type { Context, Transaction } from "../context";
import { notifyLab } from "../notices/notify";
import { settleSubmission, type Run } from "../runs/settle";
import { spendsKeys, type RunFacts } from "./facts";
import type { Owing } from "./stage";

const AWAITS_LAB =
  "A correction changed its task, so it is to be run again with the same seed. It uses no quota, but it spends your lab's keys, so it waits for your lab to resume it.";

export function readyToRerun({ clock }: Context, run: Pick<RunFacts, "grant">) {
  return spendsKeys(run)
    ? ({ status: "paused", detail: AWAITS_LAB, dueAt: null, finishedAt: null } as const)
    : ({ status: "queued", detail: null, dueAt: clock.now(), finishedAt: null } as const);
}

/** A correction is no way out of a disqualification. */
const withheld = ({ clock }: Context) =>
  ({
    status: "disqualified",
    detail: "The run that it replaces is disqualified.",
    dueAt: null,
    finishedAt: clock.now(),
  }) as const;

/** One submission for each entry, so that all its runs enter the board together. */
export async function queueReruns(
  ctx: Transaction,
  { correctionId, editionId }: { correctionId: string; editionId: string },
  replaced: Owing[],
): Promise<void> {
  const { db } = ctx;
  for (const entryId of new Set(replaced.map((run) => run.entryId))) {
    const earlier = replaced.filter((run) => run.entryId === entryId);
    const { labId, manifest, grant, privateSource } = only(
      await db
        .select()
        .from(submissions)
        .where(eq(submissions.id, earlier.at(-1)!.submissionId)),
    );
    const submissionId = randomUUID();
    await db.insert(submissions).values({
      ...{ id: submissionId, entryId, editionId, labId, manifest, grant, privateSource },
      ...{ smoke: false, requestHash: "", createdAt: ctx.clock.now() },
    });

    const numbers = new Map<string, number>();
    const made = earlier.map(({ seed, taskVersionId, ownStatus }) => ({
      ...{ id: randomUUID(), submissionId, taskVersionId, seed },
      number: numbers.set(taskVersionId, (numbers.get(taskVersionId) ?? 0) + 1).get(taskVersionId)!,
      ...(ownStatus === "disqualified" ? withheld(ctx) : readyToRerun(ctx, { grant })),
    }));
    await insertMany(db, runs, made);
    await insertMany(
      db,
      reruns,
      made.map(({ id, status }, index) => ({
        ...{ runId: id, ofRunId: earlier[index]!.id, correctionId },
        withheld: status === "disqualified",
      })),
    );
    await settleSubmission(ctx, submissionId);
    for (const { id, status } of made)
      if (status === "paused") await notifyLab(ctx, { runId: id, kind: "rerun" });
  }
}

/** If this run waits for its lab's consent: all that wait with it, as they count only together. Otherwise none. */
export async function unstartedReruns({ db }: Transaction, { id, submissionId }: Run): Promise<Run[]> {
  const isUntried = notExists(db.select().from(attempts).where(eq(attempts.runId, runs.id)));
  if ((await db.$count(runs, and(eq(runs.id, id), isUntried))) === 0) return [];
  return db
    .select()
    .from(runs)
    .where(and(eq(runs.submissionId, submissionId), eq(runs.status, "paused"), isUntried))
    .orderBy(runs.position)
    .for("no key update", { skipLocked: true });
}
