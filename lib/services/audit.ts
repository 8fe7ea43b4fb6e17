import { auditLog } from "@/lib/db";
import type { Transaction } from "./context";

/** `by` is null for what the portal does itself. */
export async function audit(
  { db, clock }: Pick<Transaction, "db" | "clock" | "afterCommit">,
  by: { userId: string; maintainer?: boolean } | null,
  action: `${string}.${string}`,
  subject: string,
  detail: Record<string, unknown> = {},
): Promise<void> {
  await db.insert(auditLog).values({
    userId: by?.userId,
    asMaintainer: by?.maintainer,
    action,
    subject,
    detail,
    createdAt: clock.now(),
  });
}
