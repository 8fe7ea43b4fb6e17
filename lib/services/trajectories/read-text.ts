import { and, between, eq } from "drizzle-orm";
import { trajectoryTexts as texts } from "@/lib/db";
import { type Actor, notFound } from "../actor";
import type { Context } from "../context";
import { openTrajectory } from "./describe";
import { textsOf } from "./scan";

const PIECES_AT_ONCE = 4;

export async function readStepText(
  ctx: Context,
  actor: Actor,
  { id: runId, step }: { id: string; step: number },
  { account, part, from }: { account?: string; part: number; from: number },
) {
  const { trajectory } = await openTrajectory(ctx, actor, runId, account);
  const next = from + PIECES_AT_ONCE;
  const pieces = await ctx.db
    .select({ text: texts.text })
    .from(texts)
    .where(and(textsOf(trajectory.id, [step]), eq(texts.part, part), between(texts.piece, from, next)))
    .orderBy(texts.piece);
  if (pieces.length === 0) throw notFound("text");
  const shown = pieces.slice(0, PIECES_AT_ONCE).map(({ text }) => text);
  return { text: shown.join(""), next: pieces.length > PIECES_AT_ONCE ? next : null };
}
