import { and, eq, inArray } from "drizzle-orm";
import { labSecrets } from "@/lib/db";
import type { Context } from "../context";
import { tryDecrypt } from "../crypto";

type Place = Pick<typeof labSecrets.$inferSelect, "labId" | "name">;

export const ownerOf = ({ labId, name }: Place) => `lab ${labId} ${name}`;

export const isSecret = ({ labId, name }: Place) =>
  and(eq(labSecrets.labId, labId), eq(labSecrets.name, name));

/** A lab's secrets by name: all, or those named. The value is null for one that no master key opens. */
export async function openSecrets(ctx: Context, labId: string, names?: string[]) {
  const rows = await ctx.db
    .select()
    .from(labSecrets)
    .where(and(eq(labSecrets.labId, labId), names && inArray(labSecrets.name, names)));
  return new Map(rows.map((row) => [row.name, tryDecrypt(ctx, ownerOf(row), row.sealed)?.text ?? null]));
}
