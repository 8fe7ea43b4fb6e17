import { setImmediate as letOthersIn } from "node:timers/promises";
import { and, between, eq, inArray, sql } from "drizzle-orm";
import type { StepQuery } from "@/lib/contracts/api/trajectories";
import type { Part } from "@/lib/contracts/atif";
import { trajectorySteps as steps, trajectoryTexts as texts } from "@/lib/db";
import type { Context } from "../context";
import type { Trajectory } from "./describe";

const WINDOW_STEPS = 1000;
const GROUP_BYTES = 512 * 1024;

export type Filter = Pick<StepQuery, "source" | "tool" | "conversation">;

/**
 * The numbers of the steps that pass a filter, a window at a time, starting beside `from`. The embedded database
 * shares the portal's thread, so every query is bounded by a range of numbers, and others get a turn between two.
 */
export async function* windows(
  ctx: Context,
  { id, summary }: Trajectory,
  { source, tool, conversation }: Filter,
  { from, backwards = false }: { from: number; backwards?: boolean },
): AsyncGenerator<number[]> {
  let edge = Math.min(from, summary.steps + 1);
  while (backwards ? edge > 1 : edge < summary.steps) {
    const low = backwards ? Math.max(1, edge - WINDOW_STEPS) : edge + 1;
    const high = backwards ? edge - 1 : Math.min(summary.steps, edge + WINDOW_STEPS);
    const conditions = [
      source && eq(steps.source, source),
      tool === undefined ? undefined : sql`jsonb_exists(${steps.tools}, ${tool})`,
      conversation === undefined ? undefined : eq(steps.conversation, conversation),
    ];
    const rows = conditions.some(Boolean)
      ? await ctx.db
          .select({ number: steps.number })
          .from(steps)
          .where(and(eq(steps.trajectoryId, id), between(steps.number, low, high), ...conditions))
      : Array.from({ length: high - low + 1 }, (_, index) => ({ number: low + index }));
    edge = backwards ? low : high;
    yield rows.map(({ number }) => number).sort((a, b) => (backwards ? b - a : a - b));
    await letOthersIn();
  }
}

/** Splits steps, in their order, into groups with little enough text for one query. */
export async function* groups(
  ctx: Context,
  { id }: Trajectory,
  numbers: number[],
): AsyncGenerator<{ numbers: number[]; bytes: number }> {
  if (numbers.length === 0) return;
  const rows = await ctx.db
    .select({ step: texts.step, bytes: sql`sum(octet_length(${texts.text}))`.mapWith(Number) })
    .from(texts)
    .where(textsOf(id, numbers))
    .groupBy(texts.step);
  const sizes = new Map(rows.map(({ step, bytes }) => [step, bytes]));
  let group = { numbers: [] as number[], bytes: 0 };
  for (const number of numbers) {
    const bytes = sizes.get(number) ?? 0;
    if (group.bytes > 0 && group.bytes + bytes > GROUP_BYTES) {
      yield group;
      await letOthersIn();
      group = { numbers: [], bytes: 0 };
    }
    group.numbers.push(number);
    group.bytes += bytes;
  }
  yield group;
}

const among = (column: typeof texts.step | typeof steps.number, numbers: number[]) => {
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  return high - low + 1 === numbers.length ? between(column, low, high) : inArray(column, numbers);
};

export const textsOf = (id: number, numbers: number[]) =>
  and(eq(texts.trajectoryId, id), among(texts.step, numbers));

export const readSteps = (ctx: Context, id: number, numbers: number[]) =>
  ctx.db
    .select()
    .from(steps)
    .where(and(eq(steps.trajectoryId, id), among(steps.number, numbers)))
    .orderBy(steps.number);

/** Each step's parts, from their pieces in order. */
export function joinParts(
  numbers: number[],
  pieces: Pick<typeof texts.$inferSelect, "step" | "label" | "text">[],
) {
  const parts = new Map(numbers.map((number): [number, Part[]] => [number, []]));
  for (const { step, label, text } of pieces) {
    const own = parts.get(step)!;
    if (label) own.push({ ...label, text });
    else if (own.length > 0) own.at(-1)!.text += text;
  }
  return parts;
}
