import path from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { extract, pack } from "tar-stream";
import { onTestFinished } from "vitest";
import { seedEmptyDatabase } from "@/lib/db/testing/empty-database";
import { portalSettings } from "@/lib/env";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { sha256 } from "@/lib/formats/signature";
import { Closers } from "@/lib/server/closers";
import { openStores } from "@/lib/server/stores";
import { createCaches } from "../../cache/caches";
import { deliverMessage } from "../../messages/deliver";

export const bytesOf = (backup) => () => Readable.from([backup]);

/** The variables of an empty installation, on the embedded database unless they name another. */
export async function emptyInstallation(more = {}) {
  const env = { ASSAY_DATA_DIR: path.join(tempDir(), "data"), ...more };
  if (!env.DATABASE_URL) await seedEmptyDatabase(env.ASSAY_DATA_DIR);
  return { env, settings: portalSettings(env) };
}

/** Opens an installation as a start does, and has the test's portal serve it until the function returned is called. */
export async function serveFrom({ ctx }, settings) {
  const closers = new Closers();
  onTestFinished(closers.close);
  const before = { ...ctx };
  closers.add(() => Object.assign(ctx, before));
  const stores = await openStores({ ...settings, deliveryRetrySec: 0, log: ctx.log }, closers);
  Object.assign(ctx, stores, { caches: createCaches(stores.db) });
  stores.queue.work((id) => deliverMessage(ctx, id));
  return closers.close;
}

export async function filesIn(backup) {
  const files = new Map();
  const tar = extract();
  tar.end(backup);
  for await (const entry of tar) files.set(entry.header.name, await buffer(entry));
  return files;
}

/** A backup with its files changed. If it is `sealed`, its checksum is made to fit them. */
export async function repacked(backup, change, { sealed = false } = {}) {
  const files = await filesIn(backup);
  change(files);
  if (sealed) {
    files.delete("checksum");
    const sums = [...files].map(([name, content]) => `${sha256(content)}  ${name}\n`);
    files.set("checksum", `${sha256(sums.join(""))}\n`);
  }
  const tar = pack();
  for (const [name, content] of files) tar.entry({ name }, content);
  tar.finalize();
  return buffer(tar);
}
