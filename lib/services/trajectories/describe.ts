import { eq } from "drizzle-orm";
import type { Accounts } from "@/lib/contracts/api/trajectories";
import { isFinal } from "@/lib/contracts/status";
import { trajectories } from "@/lib/db";
import { type Actor, notFound } from "../actor";
import type { Context } from "../context";
import { trajectoryAccess } from "../integrity/marks";
import { openRun } from "../runs/access";

export type Trajectory = typeof trajectories.$inferSelect;

/** The gateway's comes first, then the newest. The caller decides who may see them. */
export async function accountsOf({ db }: Context, runId: string): Promise<Trajectory[]> {
  const all = await db.select().from(trajectories).where(eq(trajectories.runId, runId));
  const rank = ({ summary }: Trajectory) => summary.attempt ?? Number.MAX_SAFE_INTEGER;
  return all.sort((a, b) => rank(b) - rank(a));
}

/** Every route to a trajectory comes through here. */
async function openTrajectories(ctx: Context, actor: Actor, runId: string) {
  const opened = await openRun(ctx, actor, runId);
  if ((await trajectoryAccess(ctx, opened)) !== "readable") throw notFound("trajectory");
  return { ...opened, all: await accountsOf(ctx, runId) };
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
