import { eq } from "drizzle-orm";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { RUBRIC_FILE, type RubricGrader } from "@/lib/contracts/graders/rubric";
import { bundles, only } from "@/lib/db";
import { readWhole } from "@/lib/formats/bundle/spool";
import { readRubric } from "@/lib/formats/rubric";
import { countedPart, type RubricNode } from "@/lib/scoring/rubric";
import { UNCHANGING } from "../cache/versions";
import type { Context } from "../context";
import type { Shelved } from "../workspaces/shelf";
import { leafAt } from "../workspaces/tree";

export interface KeptRubric {
  root: RubricNode;
  chars: number;
}

/** The part of a task's rubric that counts, from its bundle. It is shared, so never change it. */
export async function rubricOf(ctx: Context, hash: string, grader: RubricGrader): Promise<RubricNode> {
  const { rubrics } = ctx.caches;
  const kept = rubrics.kept(hash, UNCHANGING);
  if (kept) return kept.root;
  // Asked first: a transaction may wait for what another request is making, which so must not need the database.
  const bundle = only(await ctx.db.select().from(bundles).where(eq(bundles.hash, hash)));
  return (await rubrics.get(hash, UNCHANGING, () => read(ctx, { ...bundle, kind: "task" }, grader))).root;
}

const gone = () =>
  new Refusal("not-found", "The portal no longer has this task's rubric. Push its benchmark again.");

async function read(ctx: Context, archive: Shelved, { code_only }: RubricGrader): Promise<KeptRubric> {
  const files = await ctx.caches.archives.borrow(ctx.blobs, archive).catch((error: unknown) => {
    throw hasCode(error, "ENOENT") ? gone() : error;
  });
  try {
    const stored = leafAt(files.root, RUBRIC_FILE);
    if (stored?.kind !== "file") throw gone();
    const bytes = await readWhole(files.contents, stored.offset, stored.bytes);
    const root = countedPart(readRubric(bytes, RUBRIC_FILE), code_only);
    if (!root) throw gone();
    return { root, chars: bytes.length };
  } finally {
    files.giveBack();
  }
}
