import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { BoardData, DataEntry } from "@/lib/contracts/board-data";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { isCounted } from "@/lib/contracts/status";
import type { Context } from "../context";
import { pacer, parseEach } from "../jobs/pace";
import type { ImportPlan } from "./plan";

/** The entries' rows as they will stand, by id. No figure but the rank depends on the board's other rows. */
export async function computeRows(ctx: Context, { target: { benchmark }, entries }: ImportPlan) {
  const { slug, name, rules, tracks, about, tasks, defaultStat } = benchmark;
  const head: Omit<BoardData, "entries"> = {
    ...{ benchmark: { slug, name, edition: 1 }, rules, tracks, about: about ?? NOTHING_PUBLISHED },
    tasks: tasks.map(({ slug, spec }) => ({ ...spec, slug })),
  };
  const pinned = new Set(tasks.map((task) => task.slug));
  const pause = pacer();
  const texts: string[] = [];
  for (const { id, given, stored, added, outside } of entries) {
    const entry: DataEntry = {
      ...{ id, name: given.name, model: given.model, outside, provenance: "self-reported" },
      ...{ lab: null, track: null, sandboxed: false, updatedAt: null, pending: null },
      runs: [...(stored?.runs ?? []), ...added]
        .filter(({ task, status }) => pinned.has(task) && isCounted(status))
        .map(({ task, status, results }) => ({ task, results: status === "graded" ? results : null })),
    };
    texts.push(JSON.stringify(entry));
    await pause();
  }

  const board = await ctx.calculator.run("board", {
    data: { head: JSON.stringify(head), entries: texts },
    settings: { stat: defaultStat, interval: "expanded", track: null },
  });
  const { stat, interval, unit } = JSON.parse(board.head) as Omit<Board, "entries">;
  const rows = await parseEach<BoardEntry>(board.entries);
  return { stat, interval, unit, rows: new Map(rows.map((row) => [row.id, row])) };
}
