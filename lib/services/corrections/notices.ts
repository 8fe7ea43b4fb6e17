import { and, eq, ne } from "drizzle-orm";
import { counted } from "@/lib/contracts/amounts";
import { entries, labs, only } from "@/lib/db";
import { quoteAll } from "@/lib/formats/wording";
import { checkOf } from "../checks/get";
import type { Context } from "../context";
import { runsOnTasks, type Affected, type Fate } from "./fates";
import type { Proposal } from "./stored";

const NOT_REPLACED: Partial<Record<Fate, string>> = {
  extension: "on a track that extends another. Its lab can extend its entry again once the reruns have ended",
  withdrawn: "of a withdrawn entry",
  unsandboxed: "made with no sandbox, which only the bundled tasks allow",
  superseded: "with the seed of an earlier run on the new version, which counts again in its place",
};

/** How many runs that had a result have got none from the new grader. */
async function countNewFailures(ctx: Context, target: Proposal["target"], affected: Affected[]) {
  const graded = affected.filter(({ fate, run }) => fate === "regraded" && run.status === "graded");
  if (graded.length === 0) return 0;
  const ids = new Set(graded.map(({ run }) => run.id));
  const staged = await runsOnTasks(ctx, target, new Set(graded.map(({ from }) => from.slug)));
  return staged.filter(({ id, status }) => ids.has(id) && status === "failed").length;
}

/** What the figures of a preview do not say. */
export async function noticesOf(ctx: Context, proposal: Proposal, affected: Affected[]) {
  const { correction, benchmark, target } = proposal;
  const { changes, judgeLabId } = correction;
  const tasksOf = (...kinds: string[]) =>
    changes.filter(({ kind }) => kinds.includes(kind)).map(({ task }) => task);
  const count = (test: (one: Affected) => unknown) => affected.filter(test).length;
  const notices: string[] = [];

  const unchecked: string[] = [];
  for (const { task, to } of changes)
    if (to !== null && (await checkOf(ctx, benchmark.id, task, to))?.state !== "passed") unchecked.push(task);
  if (unchecked.length > 0)
    notices.push(`The new version of ${quoteAll(unchecked)} has not passed the check on this portal.`);
  const added = tasksOf("added");
  if (added.length > 0)
    notices.push(
      `An entry that has no runs on ${quoteAll(added)} is unranked until its lab submits it again.`,
    );
  if (count(({ fate }) => fate === "rerun") > 0)
    notices.push(
      "What reruns will score cannot be known yet. The moves show the board until they have ended.",
    );
  const unsaved = count(({ fate, from }) => fate === "rerun" && tasksOf("regrade").includes(from.slug));
  if (unsaved > 0)
    notices.push(`Run again, as no workspace was saved to regrade: ${counted(unsaved, "run")}.`);
  for (const [dropped, which] of Object.entries(NOT_REPLACED)) {
    const runs = count(({ fate }) => fate === dropped);
    if (runs > 0) notices.push(`Dropped and not run again: ${counted(runs, "run")} ${which}.`);
  }
  const failures = await countNewFailures(ctx, target, affected);
  if (failures > 0)
    notices.push(
      `The new grader fails ${counted(failures, "run")} that had a result. If that is not meant, discard this correction and fix the grader.`,
    );
  const overridden = count(({ fate, run }) => fate === "regraded" && run.notes?.overridden);
  if (overridden > 0)
    notices.push(
      `The judge grades anew the leaves that maintainers have overridden in ${counted(overridden, "run")}.`,
    );

  const elsewhere = and(eq(entries.benchmarkId, benchmark.id), ne(entries.provenance, "runner"));
  const outside =
    tasksOf("regrade", "rerun", "retired").length > 0 ? await ctx.db.$count(entries, elsewhere) : 0;
  if (outside > 0) {
    notices.push(
      `Results from elsewhere cannot be regraded or run again: ${counted(outside, "entry", "entries")}, labelled reported or self-reported. Their raw values stay, and so does any total that a paper gave.`,
    );
  }
  if (judgeLabId !== null) {
    const { name } = only(await ctx.db.select().from(labs).where(eq(labs.id, judgeLabId)));
    notices.push(`With this correction, ${name} pays for all of this benchmark's judges.`);
  }
  return notices;
}
