import { notFound, type Actor } from "../actor";
import { openBundle, type Archive } from "../bundles";
import type { Context } from "../context";
import { findSubmission } from "./access";

export async function downloadAgent(ctx: Context, actor: Actor, id: string): Promise<Archive> {
  const found = await findSubmission(ctx, actor, id);
  if (!found?.canManage) throw notFound("agent");
  return openBundle(ctx, found.entry.agentHash!);
}
