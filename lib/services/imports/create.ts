import type { ImportReport, ImportRequest } from "@/lib/contracts/api/imports";
import { lockName } from "@/lib/db/lock";
import { requireUser, type Actor } from "../actor";
import { readVersions } from "../cache/versions";
import { transact, type Context } from "../context";
import { spend } from "../rate-limit";
import { planImport } from "./plan";
import { recordImport } from "./record";
import { reportImport } from "./report";

export async function createImport(
  ctx: Context,
  actor: Actor,
  request: ImportRequest,
): Promise<ImportReport> {
  const user = requireUser(actor);
  // Outside the transaction, so that a refused import counts too: it costs as much to read.
  if (!user.maintainer) await spend(ctx, "imports", user.userId);
  // Planned outside it too, since every other query of the embedded database waits for a transaction.
  const versionIn = async ({ db }: Context) => (await readVersions(db)).of(request.benchmark);
  const version = await versionIn(ctx);
  const early = await planImport(ctx, user, request);

  const { plan, id } = await transact(ctx, async (ctx) => {
    // One at a time for a benchmark, so that a repeat always finds the first. It may have no row to lock yet.
    await lockName(ctx.db, `import:${request.benchmark}`);
    const plan = (await versionIn(ctx)) === version ? early : await planImport(ctx, user, request);
    return { plan, id: await recordImport(ctx, user, plan) };
  });
  return { ...(await reportImport(ctx, plan)), id };
}
