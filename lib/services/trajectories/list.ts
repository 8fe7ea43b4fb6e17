import { and, eq, sql } from "drizzle-orm";
import type { PartView, StepPage, StepQuery, StepView } from "@/lib/contracts/api/trajectories";
import { trajectoryTexts as texts } from "@/lib/db";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { openTrajectory, type Trajectory } from "./describe";
import { groups, readSteps, textsOf, windows } from "./scan";
import { findText, type Match } from "./search";

/** After this much text, a search says how far it has come and leaves the rest to another request. */
const SEARCH_BYTES = 64 * 1024 * 1024;
const PREVIEW = { chars: 1200, lines: 14, laterChars: 200, earlyParts: 30 };

export async function listSteps(
  ctx: Context,
  actor: Actor,
  runId: string,
  query: StepQuery,
): Promise<StepPage> {
  const { trajectory } = await openTrajectory(ctx, actor, runId, query.account);
  const { numbers, matches, next } = await choose(ctx, trajectory, query);
  return { steps: numbers.length > 0 ? await view(ctx, trajectory, numbers, matches) : [], next };
}

async function choose(ctx: Context, trajectory: Trajectory, query: StepQuery) {
  const { q, after = 0, before, limit } = query;
  const numbers: number[] = [];
  const matches: Match[] = [];
  const page = (next: number | null) => ({ numbers: numbers.slice(0, limit), matches, next });
  const start = { from: before ?? after, backwards: before !== undefined };
  let searched = 0;
  for await (const window of windows(ctx, trajectory, query, start)) {
    const within = window.filter((number) => number > after);
    for await (const group of q ? groups(ctx, trajectory, within) : [{ numbers: within, bytes: 0 }]) {
      const found = q ? await findText(ctx, trajectory.id, group.numbers, q) : [];
      const hits = new Set(found.map(({ step }) => step));
      for (const match of found) matches.push(match);
      numbers.push(...group.numbers.filter((number) => !q || hits.has(number)));
      if (numbers.length > limit) return page(numbers[limit - 1]!);
      if ((searched += group.bytes) > SEARCH_BYTES) return page(group.numbers.at(-1)!);
    }
  }
  return page(null);
}

async function view(
  ctx: Context,
  { id }: Trajectory,
  numbers: number[],
  matches: Match[],
): Promise<StepView[]> {
  const { chars, laterChars, earlyParts } = PREVIEW;
  const length = sql`case when ${texts.part} < ${earlyParts} then ${chars}::int else ${laterChars}::int end`;
  const rows = await ctx.db
    .select({
      step: texts.step,
      part: texts.part,
      label: texts.label,
      text: sql<string>`left(${texts.text}, ${length})`,
    })
    .from(texts)
    .where(and(textsOf(id, numbers), eq(texts.piece, 0)))
    .orderBy(texts.step, texts.part);
  const matchAt = new Map(matches.map((match) => [`${match.step} ${match.part}`, match]));
  const parts = new Map(numbers.map((number): [number, PartView[]] => [number, []]));
  for (const { step, part, label, text: opening } of rows) {
    const text = opening.split("\n", PREVIEW.lines).join("\n");
    const match = matchAt.get(`${step} ${part}`);
    const excerpt = match && match.end > [...text].length + 1 ? match.excerpt : null;
    if (label) parts.get(step)?.push({ ...label, part, text, excerpt });
  }
  const steps = await readSteps(ctx, id, numbers);
  return steps.map(({ number, attempt, conversation, source, link, facts }) => ({
    ...{ number, attempt, conversation, source, link },
    ...facts,
    parts: parts.get(number) ?? [],
  }));
}
