import type { ListedBlob } from "@/lib/blobs";
import type { Amount, Collection, CollectStep } from "@/lib/contracts/api/storage";
import { Refusal } from "@/lib/contracts/errors";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { DAY_SEC, secondsFromNow, transact, type Context } from "../context";
import { countDue, expire, rulesOf } from "./expire";
import { heldFor } from "./hold";
import { isNamed, namedBlobs } from "./named";
import { ownedSince } from "./owner";
import { removeUnnamed } from "./shared-blobs";

/** The locks alone keep a file that is being saved. This is for a mistake, which a day gives time to notice. */
const GRACE_SEC = DAY_SEC;
/** A step looks at this many files, and asks the store about fewer, so that it ends before a proxy gives up. */
const STEP = { looks: 1000, asks: 200 };

const nothing = () => ({ files: 0, bytes: 0 });

function add(amount: Amount, bytes: number, files = 1): void {
  amount.files += files;
  amount.bytes += bytes;
}

async function firstOf<Item>(items: AsyncIterable<Item>, most: number): Promise<Item[]> {
  const first: Item[] = [];
  for await (const item of items) if (first.push(item) === most) break;
  return first;
}

/** Whether it took all that was due. */
async function applyRules(ctx: Context, dryRun: boolean, { expired }: Collection, most: number) {
  for (const rule of await rulesOf(ctx)) {
    if (dryRun) {
      const due = await countDue(ctx, rule);
      add(expired, due.bytes, due.files);
      continue;
    }
    const taken = await expire(ctx, rule, most - expired.files);
    for (const { bytes } of taken) add(expired, bytes);
    for (const { blob } of taken) await removeUnnamed(ctx, blob);
    if (expired.files >= most) return false;
  }
  return true;
}

/** Walks the store and the database's names side by side. Gives the last name that it dealt with, unless it is done. */
async function sweep(ctx: Context, step: CollectStep, since: Date, found: Collection, size: typeof STEP) {
  const listed = await firstOf(ctx.blobs.list(step.after), size.looks);
  const stored = new Map(listed.map((file) => [file.sha256, file]));
  const names = await firstOf(namedBlobs(ctx.db, step.after, size.looks), size.looks);
  const named = new Set(names.map(({ sha256 }) => sha256));
  const oldEnough = secondsFromNow(ctx, -GRACE_SEC);
  let asks = 0;

  async function dealWithUnnamed({ sha256, bytes, storedAt }: ListedBlob): Promise<void> {
    if (storedAt > oldEnough) return add(found.recent, bytes);
    if (storedAt < since && !step.inherited) return add(found.inherited, bytes);
    asks++;
    if (step.dryRun || (await removeUnnamed(ctx, sha256)) === "removed") add(found.removed, bytes);
  }

  // Up to here, neither list was cut short.
  const both = [...new Set([...stored.keys(), ...named])].sort().slice(0, size.looks);
  for (const sha256 of both) {
    const file = stored.get(sha256);
    if (!file) {
      asks++;
      if (!(await ctx.blobs.has(sha256)) && (await isNamed(ctx.db, sha256))) found.missing.push(sha256);
    } else if (!named.has(sha256)) await dealWithUnnamed(file);
    if (asks === size.asks) return sha256;
  }
  return both.length === size.looks ? both.at(-1)! : null;
}

/** It needs rights of its own, which a key may lack. */
const abortUploads = (ctx: Context) =>
  ctx.blobs.abortUploads(secondsFromNow(ctx, -GRACE_SEC)).catch((err: unknown) => {
    ctx.log.warn({ err }, "Unfinished uploads could not be given up");
    return 0;
  });

/** `by` is null for upkeep. */
export async function collectStep(
  ctx: Context,
  by: Parameters<typeof audit>[1],
  step: CollectStep,
  size = STEP,
): Promise<Collection> {
  const since = await ownedSince(ctx);
  const reason = step.dryRun ? null : await heldFor(ctx);
  if (reason)
    throw new Refusal("conflict", `No file is removed during ${reason}. Try again once it has ended.`);

  const found: Collection = {
    ...{ expired: nothing(), removed: nothing(), recent: nothing(), inherited: nothing() },
    ...{ abortedUploads: 0, missing: [], next: "" },
  };
  try {
    if (step.after === "" && !(await applyRules(ctx, step.dryRun, found, size.asks))) return found;
    found.next = await sweep(ctx, step, since, found, size);
    if (found.next === null && !step.dryRun) found.abortedUploads = await abortUploads(ctx);
    return found;
  } finally {
    const [expired, removed] = [found.expired.files, found.removed.files];
    const detail = { expired, removed, bytes: found.expired.bytes + found.removed.bytes };
    if (!step.dryRun && expired + removed > 0)
      await transact(ctx, (ctx) => audit(ctx, by, "storage.collected", "files", detail));
  }
}

export const collectStorage = (ctx: Context, actor: Actor, step: CollectStep) =>
  collectStep(ctx, requireMaintainer(actor), step);
