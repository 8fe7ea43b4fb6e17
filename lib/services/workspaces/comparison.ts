import type { FileHandle } from "node:fs/promises";
import { eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { bundles } from "@/lib/db";
import { readWhole } from "@/lib/formats/bundle/spool";
import { artifactOf } from "../attempts/artifacts";
import type { PinnedTask } from "../benchmarks/load";
import type { Context } from "../context";
import { changesBetween, NOTHING, type Change, type Changes } from "./compare";
import { borrow, locate, type SavedRun } from "./locate";
import type { StoredLeaf } from "./tree";

/** All comparisons take turns on one worker thread. */
export const DIFF_LANE = "workspace diffs";

export interface WorkspaceComparison {
  changes: Changes;
  notice: string | null;
  /** In Latin-1. A link's content is its target, and a missing side is empty. */
  read(this: void, change: Change): Promise<{ before: string; after: string }>;
  close(this: void): void;
}

const SET_UP_NOTICE =
  "This run's start was not saved, so it is compared with the task's files. What the task's set-up or image made of them shows as changes too.";

type RunOnTask = SavedRun & { task: Pick<PinnedTask, "hash" | "spec"> };

export async function openStart(ctx: Context, { run, task }: RunOnTask) {
  const start = await artifactOf(ctx, run.id, "start");
  if (start) return { ...(await borrow(ctx, { ...start, kind: "workspace" })), notice: null };

  const [bundle] = await ctx.db.select().from(bundles).where(eq(bundles.hash, task.hash));
  if (!bundle || !(await ctx.blobs.has(bundle.blob))) {
    throw new Refusal(
      "not-found",
      "There is nothing to compare with: this run's start was not saved, and the portal no longer has the task's files.",
    );
  }
  const whole = await borrow(ctx, { ...bundle, kind: "task" });
  // The rest of a task holds its answers.
  const root = whole.root.folders.get("environment") ?? NOTHING;
  const { setup, dockerfile, root: asRoot } = task.spec;
  return { ...whole, root, notice: setup || dockerfile || asRoot ? SET_UP_NOTICE : null };
}

async function contentOf(contents: FileHandle, stored: StoredLeaf | undefined): Promise<string> {
  if (!stored) return "";
  const bytes =
    stored.kind === "link"
      ? Buffer.from(stored.target)
      : await readWhole(contents, stored.offset, stored.bytes);
  return bytes.toString("latin1");
}

/** A run's workspace beside its start. The caller closes it. */
export async function openComparison(ctx: Context, opened: RunOnTask): Promise<WorkspaceComparison> {
  const end = await borrow(ctx, await locate(ctx, opened, "workspace"));
  const start = await openStart(ctx, opened).catch((error: unknown) => {
    end.giveBack();
    throw error;
  });
  return {
    changes: await changesBetween(start.root, end.root),
    notice: start.notice,
    read: async ({ before, after }) => ({
      before: await contentOf(start.contents, before),
      after: await contentOf(end.contents, after),
    }),
    close() {
      start.giveBack();
      end.giveBack();
    },
  };
}
