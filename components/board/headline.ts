import { pairedRuns } from "@/lib/boards/compare-sides";
import { formatScore } from "@/lib/boards/format";
import { labelsOf } from "@/lib/boards/labels";
import { counted } from "@/lib/contracts/amounts";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { statWord, Summariser } from "@/lib/scoring";
import { statOf, lineToReach } from "./view";

const ranked = new WeakMap<BoardEntry[], readonly BoardEntry[]>();

/** In the order of their ranks, with names that tell namesakes apart. People are a row, but no agent. */
export function rankedAgents({ entries }: Board): readonly BoardEntry[] {
  if (!ranked.has(entries)) {
    const labels = labelsOf(entries);
    const named = (row: BoardEntry, entry = labels.get(row.id)!) =>
      entry === row.entry ? row : { ...row, entry };
    const agents = entries.filter(({ rank, hasResult, people }) => rank !== null && hasResult && !people);
    ranked.set(
      entries,
      agents.map((row) => named(row)),
    );
  }
  return ranked.get(entries)!;
}

/** How sure it is that the leader is ahead of the next agent. */
export type Lead = "tested" | "rough" | "close" | "overlapping" | "untested" | "tied" | "alone";

interface Said {
  lead: Lead;
  text: string;
}

/** One sentence: who leads, how far the target is, and how sure the lead is. It begins with `leader`, if any. */
export function headline(board: Board): { leader: BoardEntry | null; lead?: Lead; text: string } {
  const [leader, ...rest] = rankedAgents(board);
  if (!leader || leader.score === null) return { leader: null, text: withoutLeader(board) };

  const name = `${board.stat === "iqm" ? "an" : "a"} ${statWord(board.stat)}`;
  const figures = `${name} of ${formatScore(leader.score, board.unit)}${distance(board, leader, leader.score)}`;
  const beside = board.entries.some(({ people, rank }) => people && rank !== null);
  const [second] = rest;
  if (!second) {
    const only =
      beside || board.entries.length > 1
        ? "is the only agent with a ranked result"
        : "has the only ranked result";
    return { leader, lead: "alone", text: `${only}: ${figures}.` };
  }

  const tied = rest.filter(({ rank }) => rank === leader.rank).length;
  if (tied === 0) {
    const { lead, text } = sureness(board, leader, rest);
    return { leader, lead, text: `leads ${beside ? "the agents " : ""}with ${figures}; ${text}.` };
  }
  const others = tied === 1 ? second.entry : `${tied} others`;
  return {
    leader,
    lead: "tied",
    text: `ties for the lead ${beside ? "among agents " : ""}with ${others}, at ${figures}.`,
  };
}

function withoutLeader({ entries }: Board): string {
  const agents = entries.filter(({ people }) => !people);
  if (agents.length === 0) return "No agent is on this board yet.";
  if (agents.some(({ pending }) => pending)) return "No entry is ranked yet, but runs are under way.";
  return agents.some(({ rank }) => rank !== null)
    ? "No entry has left a valid result yet."
    : "No agent has the results that this statistic needs.";
}

function distance(board: Board, leader: BoardEntry, score: number): string {
  const target = lineToReach(board);
  if (!target) return "";
  const gap = formatScore(Math.abs(score - target.score), board.unit);
  const relation =
    gap === formatScore(0, board.unit)
      ? "level with"
      : `${gap.replace("%", " points")} ${score < target.score ? "short of" : "above"}`;
  if (!target.human) return `, which is ${relation} the ${target.label.toLowerCase()}`;
  const unproven = relation.endsWith("above") && !beats(board, leader, target.id);
  return `, which is ${relation} the human result${unproven ? " (no paired test confirms that)" : ""}`;
}

function beats(board: Board, leader: BoardEntry, line: string): boolean {
  if (line === "reference") return leader.versusReference?.verdict === "ahead";
  const people = board.entries.find(({ id }) => id === line);
  return people !== undefined && pairedTest(board, leader, people)?.verdict === "ahead";
}

function sureness(board: Board, leader: BoardEntry, rest: BoardEntry[]): Said {
  const second = rest[0]!;
  const test = pairedTest(board, leader, second);
  if (!test) return untested(leader, rest);
  if (!test.verdict)
    return { lead: "untested", text: `there are too few tasks to test its lead over ${second.entry}` };
  const tasks = counted(test.tasks, "task");
  if (test.verdict !== "ahead")
    return { lead: "close", text: `on ${tasks} it cannot be told apart from ${second.entry}` };
  return {
    lead: test.rough ? "rough" : "tested",
    text: `a ${test.rough ? "rough " : ""}paired test on ${tasks} puts it ahead of ${second.entry}`,
  };
}

/** A paired test needs both entries' scores on each task. Without them, only the intervals can speak. */
function untested(leader: BoardEntry, rest: BoardEntry[]): Said {
  const least = leader.low ?? leader.score!;
  const [first, ...more] = rest.filter(({ high }) => high !== null && high >= least);
  if (!first)
    return {
      lead: "untested",
      text: `the published figures allow no paired test of its lead over ${rest[0]!.entry}`,
    };
  const whose = more.length === 0 ? `interval of ${first.entry}` : `intervals of ${more.length + 1} others`;
  const meets = leader.low === null ? "that is within" : "its interval overlaps";
  return {
    lead: "overlapping",
    text: `${meets} the ${whose}, and the published figures allow no paired test`,
  };
}

function pairedTest(board: Board, a: BoardEntry, b: BoardEntry) {
  const summariser = new Summariser({ stat: statOf(board), interval: board.interval.method });
  return summariser.compare(pairedRuns(a, summariser), pairedRuns(b, summariser));
}
