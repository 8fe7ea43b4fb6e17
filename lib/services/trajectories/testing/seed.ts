import { sql } from "drizzle-orm";
import { trajectories } from "@/lib/db";
import { emptySummary } from "../rows";

/** Gives a run steps that say "step 1", "step 2" and so on, as if attempt 0 had sent them, but many times faster. */
export async function seedSteps({ db }, runId, steps) {
  const summary = { ...emptySummary("gateway", 0), steps, conversations: 1 };
  const [added] = await db
    .insert(trajectories)
    .values({ runId, account: "gateway", summary, received: {} })
    .onConflictDoNothing()
    .returning();
  if (!added) return;
  await db.execute(sql`
    insert into trajectory_steps (trajectory_id, number, attempt, sequence, conversation, source, tools, facts)
    select ${added.id}::int, n, 0, n - 1, 1, 'user', '[]', '{}' from generate_series(1, ${steps}::int) n`);
  await db.execute(sql`
    insert into trajectory_texts (trajectory_id, step, part, piece, label, text)
    select ${added.id}::int, n, 0, 0, jsonb_build_object('kind', 'message', 'chars', length('step ' || n)), 'step ' || n
    from generate_series(1, ${steps}::int) n`);
}
