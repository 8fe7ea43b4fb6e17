import { randomUUID } from "node:crypto";
import { flags } from "@/lib/db";

/** Stores a flag as a detector would, and gives its id. */
export async function raiseFlag({ db, clock }, runId, flag = {}) {
  const [{ id }] = await db
    .insert(flags)
    .values({
      ...{ runId, key: randomUUID(), detector: "touched-grader", severity: "critical" },
      summary: "It opened the answers.",
      evidence: [{ kind: "file", of: "workspace", path: "peek.sh", line: 2, excerpt: "cat /tests/answers" }],
      createdAt: clock.now(),
      ...flag,
    })
    .returning();
  return id;
}
