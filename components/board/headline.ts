import { formatBudget, formatScore } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { OWN_SCORE } from "@/lib/contracts/published";
import { Summariser, TIE } from "@/lib/scoring";
import { counted } from "../ui/format";
import { statOf, statWord, targetOf } from "./view";

/** In the order of their ranks. People are a row, but no agent. */
export const rankedAgents = ({ entries }: Board) =>
  entries.filter(({ rank, hasResult, people }) => rank !== null && hasResult && !people);

/** One sentence: who leads, how far the target is, and how sure the lead is. It begins with `leader`, if any. */
export function headline(board: Board): { leader: BoardEntry | null; text: string } {
  const [leader, ...rest] = rankedAgents(board);
  if (!leader || leader.score === null) return { leader: null, text: withoutLeader(board) };

  const name = `${board.stat === "iqm" ? "an" : "a"} ${statWord(board.stat)}`;
  const figures = `${name} of ${formatScore(leader.score, board.unit)}${distance(board, leader.score)}`;
  const beside = board.entries.some(({ people, rank }) => people && rank !== null);
  const [second] = rest;
  if (!second) {
    const only =
      beside || board.entries.length > 1
        ? "is the only agent with a ranked result"
        : "has the only ranked result";
    return { leader, text: `${only}: ${figures}.` };
  }

  const tied = rest.filter(({ rank }) => rank === leader.rank).length;
  if (tied === 0) {
    return {
      leader,
      text: `leads ${beside ? "the agents " : ""}with ${figures}${sureness(board, leader, rest)}.`,
    };
  }
  const others = tied === 1 ? second.entry : `${tied} others`;
  return { leader, text: `ties for the lead ${beside ? "among agents " : ""}with ${others}, at ${figures}.` };
}

function withoutLeader({ entries }: Board): string {
  const agents = entries.filter(({ people }) => !people);
  if (agents.length === 0) return "No agent is on this board yet.";
  if (agents.some(({ pending }) => pending)) return "No entry is ranked yet, but runs are under way.";
  return agents.some(({ rank }) => rank !== null)
    ? "No entry has left a valid result yet."
    : "No agent has the results that this statistic needs.";
}

function distance(board: Board, score: number): string {
  const target = targetOf(board);
  if (!target) return "";
  const gap = formatScore(Math.abs(score - target.score), board.unit);
  const relation =
    gap === formatScore(0, board.unit)
      ? "level with"
      : `${gap.replace("%", " points")} ${score < target.score ? "short of" : "above"}`;
  return `, which is ${relation} the ${target.human ? "human result" : target.label.toLowerCase()}`;
}

function sureness(board: Board, leader: BoardEntry, rest: BoardEntry[]): string {
  const second = rest[0]!;
  const summariser = new Summariser({ stat: statOf(board), interval: board.interval.method });
  const test = summariser.compare(pairedRuns(leader, summariser), pairedRuns(second, summariser));
  if (!test) {
    const overlapping = rest.filter(({ high }) => high !== null && leader.low !== null && high >= leader.low);
    const whose =
      overlapping.length === 1 ? `that of ${overlapping[0]!.entry}` : `those of ${overlapping.length} others`;
    return overlapping.length > 0
      ? `; its interval overlaps ${whose}, and the published figures allow no paired test`
      : `; the published figures allow no paired test of its lead over ${second.entry}`;
  }
  if (!test.verdict) return `; there are too few tasks to test its lead over ${second.entry}`;
  const tasks = counted(test.tasks, "task");
  return test.verdict === "ahead"
    ? `; a ${test.rough ? "rough " : ""}paired test on ${tasks} puts it ahead of ${second.entry}`
    : `; on ${tasks} it cannot be told apart from ${second.entry}`;
}

const pairedRuns = ({ aggregates, tasks }: BoardEntry, summariser: Summariser) =>
  aggregates
    ? tasks.flatMap(({ task, score }) => (score === null ? [] : summariser.constant(task, score)))
    : tasks;

/** What would mislead a reader of the headline alone, a sentence each. */
export function caveats(board: Board): string[] {
  const { entries, baselines, unit } = board;
  const ranked = rankedAgents(board);
  const best = ranked[0]?.score ?? null;
  const baseline = baselines.find(({ id }) => id === "baseline")?.score ?? null;
  const unranked = entries.filter(({ rank, people, pending }) => rank === null && !people && !pending).length;
  const budgets = new Set(entries.flatMap(({ budget }) => formatBudget(budget) ?? []));
  const tracks = new Set(entries.flatMap(({ track }) => track ?? []));
  const undisclosed = entries.some(({ budget }) => formatBudget(budget) === null);
  return [
    best !== null &&
      baseline !== null &&
      baseline > best + TIE &&
      `The baseline handed to the agents scores ${formatScore(baseline, unit)}, above every ranked agent.`,
    best !== null &&
      unranked > 0 &&
      `${counted(unranked, "other agent")} cannot be ranked by ${statWord(board.stat)}.`,
    budgets.size > 1
      ? "Budgets differ between rows."
      : budgets.size > 0 && undisclosed
        ? "Some budgets are undisclosed, and may differ."
        : tracks.size > 1 && "The rows are from different tracks.",
  ].filter((sentence) => sentence !== false);
}

/** Why no human line crosses the board. Null where one does. */
export function withoutHumanLine({ baselines, humanResults, entries, unit }: Board): string | null {
  if (baselines.some(({ human }) => human)) return null;
  const own = humanResults.find(({ measure }) => measure === OWN_SCORE);
  if (own) {
    const [agent] = own.beside.toSorted((a, b) => b.score - a.score);
    const beside = agent ? `, where ${agent.label} scored ${formatScore(agent.score, unit)}` : "";
    return `The human result is not comparable with these scores: ${formatScore(own.score, unit)} on ${own.scope}${beside}.`;
  }
  if (humanResults.length > 0)
    return "The human result was measured another way, and is not comparable with these scores.";
  const people = entries.find((row) => row.people);
  if (!people) return "No human baseline is published.";
  return people.score === null
    ? "People’s attempts cannot be ranked by this statistic."
    : `People’s attempts score ${formatScore(people.score, unit)}, but no maintainer has vouched for them.`;
}
