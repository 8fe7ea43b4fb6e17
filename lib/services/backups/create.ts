import { Readable } from "node:stream";
import { readMigrations } from "@/lib/db/transfer/migrations";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { spend } from "../rate-limit";
import { migrationOf } from "./dump";
import { streamBackup } from "./stream";

/** A reader that has stopped would keep the collector off for good. */
const STALLED_MS = 15 * 60 * 1000;

/** The whole installation, as the running portal has it. */
export async function createBackup(ctx: Context, actor: Actor) {
  const by = requireMaintainer(actor);
  const source = { ...ctx, migrations: readMigrations(ctx.policy.migrationsDir) };
  await migrationOf(source);
  await spend(ctx, "backups");
  await transact(ctx, (ctx) => audit(ctx, by, "backup.requested", "portal"));

  async function* bytes(): AsyncGenerator<Uint8Array> {
    const stall = setTimeout(() => stream.destroy(), STALLED_MS).unref();
    try {
      for await (const chunk of streamBackup(source, ctx)) {
        stall.refresh();
        yield chunk;
      }
    } catch (err) {
      // The reply has begun, so its reader sees only that it breaks off.
      if (!stream.destroyed) ctx.log.error({ err }, "A backup failed");
      throw err;
    } finally {
      clearTimeout(stall);
    }
  }
  const stream: Readable = Readable.from(bytes(), { objectMode: false });
  const time = ctx.clock
    .now()
    .toISOString()
    .replace(/[-:]|\.\d+/g, "");
  return { name: `assay-backup-${time}.tar`, stream };
}
