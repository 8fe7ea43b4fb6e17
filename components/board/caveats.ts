import { scoreUnder } from "@/lib/boards/claims";
import { budgetsOf, formatScore } from "@/lib/boards/format";
import { gradingNotes } from "@/lib/boards/grading";
import { counted } from "@/lib/contracts/amounts";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { OWN_SCORE } from "@/lib/contracts/published";
import { statWord, TIE } from "@/lib/scoring";
import { rankedAgents } from "./headline";

/** What would mislead a reader of the headline alone, a sentence each. */
export function headlineCaveats(board: Board): string[] {
  const { entries, baselines, unit } = board;
  const ranked = rankedAgents(board);
  const best = ranked[0]?.score ?? null;
  const baseline = baselines.find(({ id }) => id === "baseline")?.score ?? null;
  const unranked = entries.filter(({ rank, people, pending }) => rank === null && !people && !pending).length;
  const budgets = budgetsOf(entries);
  const tracks = new Set(entries.map(({ track }) => track).filter((track) => track !== null));
  const undisclosed = budgets.delete(null);
  const late = entries.filter(({ cutoff }) => cutoff?.laterThan.length).length;
  return [
    ...gradingNotes(board),
    best !== null &&
      baseline !== null &&
      baseline > best + TIE &&
      `The baseline handed to the agents scores ${formatScore(baseline, unit)}, above every ranked agent.`,
    best !== null &&
      unranked > 0 &&
      `${counted(unranked, "other agent")} cannot be ranked by ${statWord(board.stat)}${leaderByMean(board, ranked[0]!)}.`,
    late > 0 &&
      `${counted(late, "entry", "entries")} used a model that was trained after a task’s source paper appeared.`,
    budgets.size > 1
      ? "Budgets differ between rows."
      : budgets.size > 0 && undisclosed
        ? "Some budgets are undisclosed, and may differ."
        : tracks.size > 1 && "The rows are from different tracks.",
  ].filter((sentence) => sentence !== false);
}

/** An agent that is unranked here may still have the best mean, and then the leader leads only a thin field. */
function leaderByMean({ entries, unit }: Board, leader: BoardEntry): string {
  const means = entries.flatMap((row) => {
    const mean = row.people ? null : scoreUnder("mean", row);
    return mean === null ? [] : { row, mean };
  });
  const [top] = means.sort((a, b) => b.mean - a.mean);
  return top?.row.rank === null && top.mean > (leader.mean ?? Infinity) + TIE
    ? `; the best mean is that of ${top.row.entry}, ${formatScore(top.mean, unit)}`
    : "";
}

/** Of a benchmark that has only uploads, the portal cannot know what was published elsewhere. */
export const isImported = ({ entries }: Pick<Board, "entries">) =>
  entries.length > 0 && entries.every(({ provenance }) => provenance === "self-reported");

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
  if (!people) return `No human baseline is ${isImported({ entries }) ? "on record here" : "published"}.`;
  return people.score === null
    ? "People’s attempts cannot be ranked by this statistic."
    : `People’s attempts score ${formatScore(people.score, unit)}, but no maintainer has vouched for them.`;
}
