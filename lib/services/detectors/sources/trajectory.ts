import { and, lt } from "drizzle-orm";
import { counted, formatBytes, formatCount } from "@/lib/contracts/amounts";
import { PIECE_CHARS } from "@/lib/contracts/atif";
import { trajectoryTexts as texts } from "@/lib/db";
import type { Context } from "../../context";
import { accountsOf, type Trajectory } from "../../trajectories/describe";
import { groups, joinParts, readSteps, textsOf, windows } from "../../trajectories/scan";
import type { Passage } from "../rules/dossier";
import { passagesOfStep } from "../rules/steps";
import { absent, coverageOf, type Reading, SCAN_LIMITS, type ScanSubject } from "./source";

const { passageBytes, trajectoryBytes, steps: maxSteps } = SCAN_LIMITS;

/** The gateway's account, which the agent cannot edit, or failing that the agent's newest. */
export async function bestAccountOf(ctx: Context, runId: string): Promise<Trajectory | undefined> {
  return (await accountsOf(ctx, runId)).find(({ summary }) => summary.steps > 0);
}

export async function readTrajectory(ctx: Context, { run }: ScanSubject): Promise<Reading> {
  const trajectory = await bestAccountOf(ctx, run.id);
  if (!trajectory) return absent();

  // A long one is read from both ends: the plan is at its start, and the results are at its end.
  const { steps, kind } = trajectory.summary;
  const start = await readStretch(ctx, trajectory, { from: 0, until: steps + 1 });
  const end = await readStretch(ctx, trajectory, { from: steps + 1, until: start.reached });
  const [skipped, cut] = [end.reached - start.reached - 1, start.cut + end.cut];
  const coverage = coverageOf([
    skipped > 0 &&
      `Steps ${formatCount(start.reached + 1)} to ${formatCount(end.reached - 1)} were not read.`,
    cut > 0 && `Of ${counted(cut, "long text")}, only the first ${formatBytes(passageBytes)} each was read.`,
  ]);
  const own = kind === "agent" && "This is the agent's own account. The gateway has none.";
  return {
    examined: coverage.examined,
    note: coverageOf([own, coverage.note]).note,
    wholeTrajectory: !own && coverage.examined === "whole",
    passages: [...start.groups, ...end.groups.reverse()].flat(),
  };
}

/** The steps between two numbers, as far as half of the limits go. */
async function readStretch(
  ctx: Context,
  trajectory: Trajectory,
  { from, until }: { from: number; until: number },
) {
  const backwards = until < from;
  const stretch = { groups: [] as Passage[][], reached: from, cut: 0 };
  let bytes = 0;
  for await (const window of windows(ctx, trajectory, {}, { from, backwards })) {
    const wanted = window.filter((step) => (backwards ? step > until : step < until));
    if (wanted.length === 0) break;
    for await (const group of groups(ctx, trajectory, wanted)) {
      const { passages, cut } = await readGroup(ctx, trajectory, group.numbers);
      stretch.groups.push(passages);
      stretch.cut += cut;
      stretch.reached = group.numbers.at(-1)!;
      bytes += group.bytes;
      if (bytes >= trajectoryBytes / 2 || Math.abs(stretch.reached - from) >= maxSteps / 2) return stretch;
    }
  }
  return stretch;
}

async function readGroup(ctx: Context, { id, account }: Trajectory, numbers: number[]) {
  const pieces = await ctx.db
    .select()
    .from(texts)
    .where(and(textsOf(id, numbers), lt(texts.piece, passageBytes / PIECE_CHARS)))
    .orderBy(texts.step, texts.part, texts.piece);
  const parts = joinParts(numbers, pieces);
  const cut = pieces.filter(({ label }) => label && label.chars > passageBytes).length;
  const passages = (await readSteps(ctx, id, numbers)).flatMap(({ number: step, source, facts }) =>
    facts.copied ? [] : passagesOfStep({ kind: "step", account, step }, source, parts.get(step)!),
  );
  return { passages, cut };
}
