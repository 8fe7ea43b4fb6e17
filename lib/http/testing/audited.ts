import { count, getTableName, is, sql, Table } from "drizzle-orm";
import { expect } from "vitest";
import { auditLog } from "@/lib/db";
import * as schema from "@/lib/db/schema";

/** They change with any request, or as messages reach a runner in the background. */
const RESTLESS = ["changes", "rate_limits", "sessions", "attempts", "messages", "deliveries", "receipts"];

/** The endpoints through which a maintainer stores something that is no act, and why it is none. */
const NO_ACTS = {
  renameMe: "It is their own name.",
  setNoticeSettings: "It is their own mail.",
  uploadTask: "The files only wait for the push or the correction that takes them up, which is logged.",
};

async function look(db) {
  const tables = Object.values(schema).filter(
    (table) => is(table, Table) && !RESTLESS.includes(getTableName(table)),
  );
  const digests = tables.map(
    (table) => sql`(select coalesce(sum(hashtext((to_jsonb(t) - 'last_used_at')::text)), 0) from ${table} t)`,
  );
  const [found] = await db
    .select({
      acts: count(sql`case when ${auditLog.asMaintainer} then 1 end`),
      content: sql`concat_ws(' ', array[${sql.join(digests, sql`, `)}])`,
    })
    .from(auditLog);
  return found;
}

/** Sends a maintainer's request. If it changed any table, it must have logged an act of theirs. */
export async function expectAudited({ ctx }, name, send) {
  const before = await look(ctx.db);
  const reply = await send();
  const after = await look(ctx.db);
  if (after.content !== before.content && !(name in NO_ACTS))
    expect.soft(after.acts, `${name} changed what is stored, and logged no act`).toBeGreaterThan(before.acts);
  return reply;
}
