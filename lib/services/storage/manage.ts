import { eq } from "drizzle-orm";
import type { Amount, RetentionChange, StorageView } from "@/lib/contracts/api/storage";
import { EXPIRING_KINDS, KIND_NAMES, type StoredKind } from "@/lib/contracts/retention";
import { blobStore, retentionRules } from "@/lib/db";
import { queryRaw } from "@/lib/db/raw";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { countDue, rulesOf } from "./expire";
import { heldFor } from "./hold";

/** A file that several rows of a kind share is counted once. */
const USE_BY_KIND = `
  select kind, count(*)::float8 as files, sum(archive_bytes)::float8 as bytes from (
    select kind, blob, archive_bytes from artifacts
    union select 'workspace', blob, archive_bytes from workspaces
    union select 'bundle', blob, archive_bytes from bundles
    union select 'snapshot', blob, archive_bytes from snapshots
    union select 'draft', blob, archive_bytes from task_drafts where blob is not null
    union select 'draft', blob, archive_bytes from task_uploads
  ) as named group by kind`;

const NONE = { files: 0, bytes: 0 };

export async function getStorage(ctx: Context, actor: Actor): Promise<StorageView> {
  requireMaintainer(actor);
  const used = (await queryRaw(ctx.db, USE_BY_KIND, [])) as (Amount & { kind: StoredKind })[];
  const rules = await rulesOf(ctx);
  const kinds = [];
  for (const kind of Object.keys(KIND_NAMES) as StoredKind[]) {
    const rule = rules.find((rule) => rule.kind === kind);
    const use = used.find((use) => use.kind === kind) ?? { kind, ...NONE };
    kinds.push({ ...use, days: rule?.days ?? null, due: rule ? await countDue(ctx, rule) : NONE });
  }
  const [row] = await ctx.db.select().from(blobStore);
  return {
    store: { kind: ctx.blobs.kind, place: ctx.blobs.place },
    kinds,
    heldFor: await heldFor(ctx),
    collectedAt: row?.collectedAt?.toISOString() ?? null,
  };
}

/** It removes nothing itself, so a rule can be looked at and taken back before the next collection. */
export async function changeRetention(ctx: Context, actor: Actor, change: RetentionChange) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const rules = await rulesOf(ctx);
    for (const kind of EXPIRING_KINDS) {
      const days = change[kind];
      if (days === undefined || days === (rules.find((rule) => rule.kind === kind)?.days ?? null)) continue;
      if (days === null) await ctx.db.delete(retentionRules).where(eq(retentionRules.kind, kind));
      else {
        await ctx.db
          .insert(retentionRules)
          .values({ kind, days })
          .onConflictDoUpdate({ target: retentionRules.kind, set: { days } });
      }
      await audit(ctx, by, "storage.retention-set", kind, { days });
    }
  });
  return getStorage(ctx, actor);
}
