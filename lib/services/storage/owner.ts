import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { BlobStore } from "@/lib/blobs";
import { Refusal } from "@/lib/contracts/errors";
import { blobStore, type Db } from "@/lib/db";
import { lockName } from "@/lib/db/lock";
import { scalarOf } from "@/lib/db/raw";
import type { Context } from "../context";
import { namedBlobs } from "./named";

export type Stores = Pick<Context, "db" | "blobs" | "clock">;

/** Kept in the store. Two databases that shared one would each collect the other's files. */
const noteSchema = z.object({
  id: z.uuid(),
  /** A copy of a database has the same id, so this tells the copy from the original. */
  database: z.string(),
  /** Files from before this may be another database's. */
  since: z.coerce.date(),
});
type Note = z.infer<typeof noteSchema>;

async function readNote(blobs: BlobStore): Promise<Note | null> {
  const text = await blobs.readOwner();
  try {
    return text === null ? null : noteSchema.parse(JSON.parse(text));
  } catch {
    return { id: "", database: "", since: new Date(0) };
  }
}

async function identify(db: Db): Promise<string> {
  const oid = (await scalarOf(db, "select oid from pg_database where datname = current_database()"))!;
  // Some hosted databases withhold it.
  if ((await scalarOf(db, "has_function_privilege('pg_control_system()', 'execute')")) !== "true") return oid;
  return `${await scalarOf(db, "select system_identifier from pg_control_system()")}/${oid}`;
}

async function isEmpty(items: AsyncIterable<unknown>): Promise<boolean> {
  const iterator = items[Symbol.asyncIterator]();
  const { done = false } = await iterator.next();
  await iterator.return?.();
  return done;
}

async function look({ db, blobs }: Pick<Stores, "db" | "blobs">) {
  const [row] = await db.select().from(blobStore);
  const [note, database] = [await readNote(blobs), await identify(db)];
  return { row, note, database, ours: note !== null && note.id === row?.id && note.database === database };
}

/** Whether the store holds the files of a database that is neither this one nor the one that it was copied from. */
export async function isForeign(stores: Pick<Stores, "db" | "blobs">): Promise<boolean> {
  const { row, note } = await look(stores);
  // Not by `database`: servers made from one image, or that withhold their identifier, can give the same.
  const marked = note !== null && note.id !== row?.id;
  return marked && stores.blobs.kind === "s3" && !(await isEmpty(stores.blobs.list()));
}

const ADOPT = "stop every portal and run `assay storage adopt`";

/** Why this database may not use this store, with the fix, or null if it may. It changes nothing. */
export async function wrongStore(stores: Pick<Stores, "db" | "blobs">): Promise<string | null> {
  const { db, blobs } = stores;
  const { row, note, ours } = await look(stores);
  // A data folder has one user at a time, so it may change hands.
  if (ours || (blobs.kind === "disk" && row?.kind !== "s3")) return null;
  if (note && note.id === row?.id)
    return `The file store ${blobs.place} belongs to the database that this one was copied from. Give a copy its own ASSAY_S3_PREFIX. If the database has moved for good, ${ADOPT}.`;
  if (await isForeign(stores))
    return `The file store ${blobs.place} belongs to another installation's database. Correct DATABASE_URL, or give this one its own ASSAY_S3_PREFIX.`;
  if (await isEmpty(namedBlobs(db, "", 1))) return null;
  return `This database keeps its files in ${row?.place ?? "its data folder"}, but the settings lead to ${blobs.place}, which is not marked as that store. Correct the ASSAY_S3_ settings. To move the files there, ${ADOPT}.`;
}

/** Portals that start together take turns. */
function inTurn<Result>(stores: Stores, work: (stores: Stores) => Promise<Result>): Promise<Result> {
  return stores.db.transaction(async (db) => {
    await lockName(db, "blob-store");
    return work({ ...stores, db });
  });
}

async function mark({ db, blobs, clock }: Stores, id: string, replace: boolean): Promise<void> {
  const note: Note = { id, database: await identify(db), since: clock.now() };
  await blobs.writeOwner(`${JSON.stringify(note, null, 2)}\n`, { replace });
  if ((await readNote(blobs))?.id !== id)
    throw new Refusal("conflict", `Another installation has just taken the file store ${blobs.place}.`);
  await db.delete(blobStore);
  await db.insert(blobStore).values({ id, kind: blobs.kind, place: blobs.place });
}

/** For a data folder that changes hands. They were the last database's, which may well name those files. */
export async function forgetDoubts(blobs: BlobStore): Promise<void> {
  for (const blob of await blobs.doubted()) await blobs.clearDoubt(blob);
}

/** Ties a database and a store to each other if both are free, and refuses the wrong store. */
export function claimStore(stores: Stores): Promise<void> {
  return inTurn(stores, async (stores) => {
    const { row, note, ours } = await look(stores);
    const { db, blobs } = stores;
    if (ours) {
      if (row?.place !== blobs.place) await db.update(blobStore).set({ place: blobs.place });
      return;
    }
    const problem = await wrongStore(stores);
    if (problem) throw new Refusal("conflict", problem);
    if (note) await forgetDoubts(blobs);
    await mark(stores, randomUUID(), note !== null);
  });
}

/** Whoever had the store loses it, and this database loses the store that it had. */
export const seizeStore = (stores: Stores) => inTurn(stores, (stores) => mark(stores, randomUUID(), true));

/** Since when the store has been this database's. It refuses if it no longer is. */
export async function ownedSince(stores: Stores): Promise<Date> {
  const { note, ours } = await look(stores);
  if (note && ours) return note.since;
  throw new Refusal(
    "conflict",
    `The file store ${stores.blobs.place} is no longer marked as this database's, so nothing is removed from it. Restart the portal to learn more.`,
  );
}
