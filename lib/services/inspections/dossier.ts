import { and, desc, eq, sql } from "drizzle-orm";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import type { InspectionDossier, Piece } from "@/lib/contracts/inspection";
import { logChunks, trajectoryTexts as texts } from "@/lib/db";
import { own } from "@/lib/scoring";
import { holdLease } from "../attempts/hold-lease";
import type { Context } from "../context";
import { flagsOf } from "../detectors/read";
import { readFacts } from "../detectors/sources/facts";
import { ownLeaves } from "../detectors/sources/files";
import { bestAccountOf } from "../detectors/sources/trajectory";
import { pacer } from "../jobs/pace";
import type { SignedRequest } from "../runners/authenticate";
import { eachChange, kindOf, type Change, type Changes } from "../workspaces/compare";
import { DIFF_LANE, openComparison } from "../workspaces/comparison";
import { inspectionBy } from "./answer";

/** docs/inspector.md states each of these. */
const MOST = { steps: 200, lastSteps: 10, changes: 60, listed: 300, logChunks: 10 };
const CHARS = { part: 1500, step: 4000, change: 12_000, chunk: 4000, instruction: 20_000 };
const MOST_COMPARED_BYTES = 256 * 1024;

/** What the agent saw and did. Nothing of the grader's is in it, since the answer may be shown to the lab. */
export async function handOverDossier(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
): Promise<InspectionDossier> {
  const held = await holdLease(ctx, request, attemptId);
  const inspection = await inspectionBy(ctx, held.run.id);
  if (!inspection) throw new Refusal("not-found", "This attempt inspects no run.");
  const { subject, facts } = await readFacts(ctx, inspection.runId);
  const { run, task } = subject;

  const results = task.spec.subtasks.flatMap(({ slug, metrics }) =>
    metrics.map(({ slug: metric, direction, baseline, reference }) => {
      const value = own(own(facts.results, slug), metric) ?? "no valid result";
      return `${slug}.${metric}: ${value} (${direction} is better; baseline ${baseline ?? "none"}; reference ${reference ?? "none"})`;
    }),
  );
  const changes = await changesOf(ctx, { run, task });
  const steps = await stepsOf(ctx, run.id);
  return {
    pieces: [
      { place: { kind: "instruction" }, text: task.instruction.slice(0, CHARS.instruction) },
      { place: { kind: "results" }, text: [`The seed given: ${run.seed}`, ...results].join("\n") },
      ...[...changes.pieces, ...steps.pieces, ...(await outputOf(ctx, run.id))],
    ],
    steps: steps.count,
    changes: changes.count,
  };
}

const sizeOf = ({ before, after }: Change) =>
  Math.max(...[before, after].map((side) => (side?.kind === "file" ? side.bytes : 0)));

/** An edit of what the task gave says more than a new file does, and installed packages say least. */
async function mostTelling(changes: Changes) {
  const pause = pacer();
  const [listed, compared] = [new Map<string, Change>(), new Map<string, Change>()];
  const isEdit = ({ before }: Change) => before !== undefined;
  for (const [leaves, isWanted] of [
    [ownLeaves(changes), isEdit],
    [ownLeaves(changes), () => true],
    [eachChange(changes), () => true],
  ] as const)
    for (const [path, change] of leaves) {
      if (listed.size === MOST.listed && compared.size === MOST.changes) break;
      await pause();
      if (!isWanted(change)) continue;
      if (listed.size < MOST.listed) listed.set(path, change);
      if (compared.size < MOST.changes && sizeOf(change) <= MOST_COMPARED_BYTES) compared.set(path, change);
    }
  return { listed, compared };
}

async function changesOf(ctx: Context, of: Parameters<typeof openComparison>[1]) {
  const comparison = await openComparison(ctx, of).catch((error: unknown) => {
    if (isRefusal(error)) return error.message;
    throw error;
  });
  const listing = (text: string): Piece => ({ place: { kind: "listing" }, text });
  if (typeof comparison === "string") return { count: 0, pieces: [listing(comparison)] };
  try {
    const { added, modified, removed } = comparison.changes.totals;
    const count = added + modified + removed;
    const { listed, compared } = await mostTelling(comparison.changes);
    const names = [...listed].map(([path, change]) => `${kindOf(change)}: ${path}`);
    const pieces = [listing([`Files changed: ${count}`, ...names].join("\n"))];
    for (const [path, change] of compared) {
      const { hunks } = await ctx.calculator.run("diff", await comparison.read(change), DIFF_LANE);
      const text = hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]).join("\n");
      if (text) pieces.push({ place: { kind: "change", path }, text: text.slice(0, CHARS.change) });
    }
    return { count, pieces };
  } finally {
    comparison.close();
  }
}

/** From 1 to `count`, so that however many are taken from the front, they are spread over all. */
function* spread(count: number): Generator<number> {
  for (let parts = 1; parts <= count; parts *= 2)
    for (let part = 0; part < parts; part++) yield 1 + Math.floor((part * count) / parts);
  for (let number = 1; number <= count; number++) yield number;
}

/** The steps that detectors point to come first, then the last, then a sample. */
async function stepsOf(ctx: Context, runId: string) {
  const chosen = await bestAccountOf(ctx, runId);
  if (!chosen) return { count: 0, pieces: [] };
  const { id, account, summary } = chosen;
  const flagged = (await flagsOf(ctx, [runId]))
    .flatMap(({ evidence }) => evidence)
    .flatMap((one) => (one.kind === "step" && one.account === account ? one.step : []));
  const last = Array.from({ length: Math.min(MOST.lastSteps, summary.steps) }, (_, at) => summary.steps - at);
  const wanted = new Set([...flagged.slice(0, MOST.steps - MOST.lastSteps), ...last]);
  for (const number of spread(summary.steps)) {
    if (wanted.size === MOST.steps) break;
    wanted.add(number);
  }

  const pause = pacer();
  const pieces: Piece[] = [];
  for (const step of wanted) {
    const parts = await ctx.db
      .select({ label: texts.label, text: sql<string>`left(${texts.text}, ${CHARS.part})` })
      .from(texts)
      .where(and(eq(texts.trajectoryId, id), eq(texts.step, step), eq(texts.piece, 0)))
      .orderBy(texts.part)
      .limit(50);
    const said = parts.filter(({ label }) => label?.kind !== "tools");
    const text = said.map(({ label, text }) => `[${label?.name ?? label?.kind}] ${text}`).join("\n");
    if (text) pieces.push({ place: { kind: "step", account, step }, text: text.slice(0, CHARS.step) });
    await pause();
  }
  return { count: summary.steps, pieces };
}

async function outputOf({ db }: Context, runId: string): Promise<Piece[]> {
  const chunks = await db
    .select({ id: logChunks.id, text: sql<string>`right(${logChunks.text}, ${CHARS.chunk})` })
    .from(logChunks)
    .where(and(eq(logChunks.runId, runId), eq(logChunks.source, "agent")))
    .orderBy(desc(logChunks.id))
    .limit(MOST.logChunks);
  return chunks.map(({ id, text }) => ({ place: { kind: "log", chunk: id }, text }));
}
