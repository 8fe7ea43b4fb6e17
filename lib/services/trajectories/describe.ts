import { eq } from "drizzle-orm";
import type { Accounts } from "@/lib/contracts/api/trajectories";
import { isFinal } from "@/lib/contracts/status";
import { trajectories } from "@/lib/db";
import { type Actor, notFound } from "../actor";
import type { Context } from "../context";
import { trajectoryAccess } from "../integrity/marks";
import { openRun } from "../runs/access";

export type Trajectory = typeof trajectories.$inferSelect;

/** Every route to a trajectory comes through here. The gateway's account comes first, then the newest. */
export async function openTrajectories(ctx: Context, actor: Actor, runId: string) {
  const opened = await openRun(ctx, actor, runId);
  if ((await trajectoryAccess(ctx, opened)) !== "readable") throw notFound("trajectory");
  const all = await ctx.db.select().from(trajectories).where(eq(trajectories.runId, runId));
  const rank = ({ summary }: Trajectory) => summary.attempt ?? Number.MAX_SAFE_INTEGER;
  return { ...opened, all: all.sort((a, b) => rank(b) - rank(a)) };
}

export async function openTrajectory(ctx: Context, actor: Actor, runId: string, account: string | undefined) {
  const { all, ...opened } = await openTrajectories(ctx, actor, runId);
  const trajectory = account ? all.find((one) => one.account === account) : all[0];
  if (!trajectory) throw notFound("trajectory");
  return { ...opened, trajectory };
}

export async function describeTrajectories(ctx: Context, actor: Actor, runId: string): Promise<Accounts> {
  const { run, all } = await openTrajectories(ctx, actor, runId);
  return { accounts: all.map(({ summary }) => summary), live: !isFinal(run.status) };
}
