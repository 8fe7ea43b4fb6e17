import type { BenchmarkView, Board, BoardEntry } from "@/lib/contracts/api/boards";
import { isApproximate } from "./bounds";
import { statsRanking } from "./choices";
import { describeClaim } from "./claim";
import { nameLine } from "./view";

/** A row as the table needs it. It travels to the browser, so it leaves out the bulk: the tasks and their runs. */
export type TableRow = ReturnType<typeof standingOf>;

/** The columns that some row has a figure in. */
export interface FilledColumns {
  mean: boolean;
  completion: boolean;
  improvementRate: boolean;
  /** What the verdicts are against. */
  against: string | null;
}

export function standingsOf(
  { tracks }: BenchmarkView,
  board: Board,
  shown: BoardEntry[],
): { rows: TableRow[]; columns: FilledColumns } {
  const { entries, baselines } = board;
  const any = (field: keyof BoardEntry) => entries.some((row) => row[field] !== null);
  const versus = any("versusBaseline") ? "versusBaseline" : "versusReference";
  const reference = baselines.find(({ id }) => id === "reference");
  const against =
    versus === "versusBaseline" ? "baseline" : reference?.human ? nameLine(reference) : "reference";
  const mixed = new Set(entries.map(({ track }) => track)).size > 1;
  const trackNames = new Map(mixed ? tracks.map(({ slug, name }) => [slug, name]) : []);
  return {
    rows: shown.map((row) => standingOf(row, board, row[versus], trackNames.get(row.track ?? ""))),
    columns: {
      mean: board.stat !== "mean" && any("mean"),
      completion: any("completion"),
      improvementRate: any("improvementRate"),
      against: any(versus) ? against.toLowerCase() : null,
    },
  };
}

function standingOf(row: BoardEntry, board: Board, verdict: BoardEntry["versusBaseline"], track?: string) {
  const { id, entry, lab, model, provenance, sandboxed, source, people, notes, pending, unranked } = row;
  const { rank, rankRange, hasResult, score, low, high, intervalMethod, intervalNote } = row;
  const { mean, completion, improvementRate, runs, costUsd, budget, aggregates } = row;
  const { judges, unaudited, substitutes, review, ledger, cutoff } = row;
  return {
    ...{ id, entry, lab, model, provenance, sandboxed, source, people, notes, pending, unranked },
    ...{ rank, rankRange, hasResult, score, low, high, intervalMethod, intervalNote },
    ...{ mean, completion, improvementRate, runs, costUsd, budget, verdict },
    ...{ judges, unaudited, substitutes, review, ledger, cutoff },
    track: track ?? null,
    aggregates: aggregates && { runsPerTask: aggregates.runsPerTask },
    approximate: isApproximate(row),
    ranksUnder: rank === null ? (statsRanking(row)[0] ?? null) : null,
    claims: row.claims
      .filter(({ differs }) => differs)
      .map((claim) => describeClaim(claim, provenance, board.unit)),
    categories: row.categories.map(({ category, score, low, high, intervalMethod, intervalNote }) => ({
      ...{ category, score },
      ...{ low, high, intervalMethod, intervalNote },
    })),
  };
}
