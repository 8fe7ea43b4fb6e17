import type { Board } from "@/lib/contracts/api/boards";
import { OWN_SCORE, type About } from "@/lib/contracts/published";
import { MIN_TASKS_FOR_INTERVAL, statWord, TIE, type Comparison } from "@/lib/scoring";
import { scoreUnder } from "./claims";
import type { Side } from "./compare-sides";
import { formatDifference, formatGap, formatScore } from "./format";
import { figureOn, linesOn } from "./views-lines";

const nameOf = ({ kind, label }: Side) =>
  kind === "baseline" || kind === "reference" ? `the ${label.toLowerCase()}` : label;

/** Only our own article takes a capital: an entry's name keeps its spelling. */
const opening = (side: Side) => (nameOf(side) === side.label ? side.label : `T${nameOf(side).slice(1)}`);

export function testedSentence(a: Side, b: Side, test: Comparison, board: Board): string {
  const { unit, interval } = board;
  const shared = `${test.tasks} shared ${test.tasks === 1 ? "task" : "tasks"}`;
  const difference = `${statWord(board.stat)} is ${formatGap(test.difference, unit)} over ${shared}`;
  if (test.verdict === null) {
    const why =
      test.tasks < MIN_TASKS_FOR_INTERVAL
        ? `a paired test needs at least ${MIN_TASKS_FOR_INTERVAL}`
        : "the scores are too large to resample";
    return `There is no verdict on ${nameOf(a)} against ${nameOf(b)}: the difference in ${difference}, and ${why}.`;
  }
  const verdict = {
    ahead: `${opening(a)} is ahead of ${nameOf(b)}`,
    behind: `${opening(a)} is behind ${nameOf(b)}`,
    "cannot be told apart": `${opening(a)} and ${nameOf(b)} cannot be told apart`,
  }[test.verdict];
  const bounds =
    test.low === null
      ? "the same in nearly every resample"
      : `${interval.level * 100}% interval ${formatDifference(test.low, unit).replace("%", "")} to ${formatGap(test.high, unit)}`;
  return `${verdict}: the difference in ${difference} (${bounds}).${test.rough ? " With so few tasks, this verdict is rough." : ""}`;
}

/** For two sides that share no task with a figure. */
export function untestedSentence(a: Side, b: Side, { stat, unit }: Board): string {
  const lacking = [a, b].filter(({ tasks }) => tasks.length === 0);
  const reasons = lacking.map((side) =>
    side.score === null
      ? `${opening(side)} has no ${statWord(stat)} on any task. ${side.row?.unranked ?? ""}`.trim()
      : `The source of ${nameOf(side)} gives no ${statWord(stat)} for each task.`,
  );
  const totals = lacking.filter(({ score }) => score !== null).length === 2;
  const why = totals
    ? `Their sources give only totals, and no ${statWord(stat)} for each task.`
    : reasons.join(" ") || "They have no task in common.";
  if (a.score === null || b.score === null) {
    return `${opening(a)} and ${nameOf(b)} cannot be compared. ${why}`;
  }
  const bounded = a.low !== null && a.high !== null && b.low !== null && b.high !== null;
  const overlap = bounded && a.low! <= b.high! + TIE && b.low! <= a.high! + TIE;
  return [
    `${opening(a)} scores ${formatScore(a.score, unit)} and ${nameOf(b)} ${formatScore(b.score, unit)}, a difference of ${formatGap(a.score - b.score, unit)}, but there is no paired test and so no verdict.`,
    why,
    ...(bounded ? [`Their own intervals ${overlap ? "overlap" : "do not overlap"}.`] : []),
  ].join(" ");
}

/** For a human result that is no line on the board: why not, and the closest comparison. */
export function apartSentence(human: Side, other: Side, board: Board, { panels }: About): string {
  const result = human.result!;
  const panel = panels.find(({ measures }) => measures.some(({ key }) => key === result.measure));
  const unit = result.measure === OWN_SCORE ? board.unit : (panel?.unit ?? "score");
  const alike = other.result?.measure === result.measure && other.result.stat === result.stat;
  const ours = other.row ? likeForLike(other.row, result, board) : alike ? other.result?.score : undefined;
  const fair = [...(ours === undefined ? [] : [{ label: other.label, score: ours }]), ...result.beside]
    .filter(({ label }, index, all) => all.findIndex((each) => each.label === label) === index)
    .map(({ label, score }) => `${formatScore(score, unit)} for ${label}`);
  const own = `${formatScore(result.score, unit)} for ${human.label}`;
  return [
    `There is no verdict on ${nameOf(other)} against ${human.label}.`,
    result.apart,
    fair.length > 0
      ? `The closest comparison is ${own} against ${new Intl.ListFormat("en-US").format(fair)}.`
      : `It is ${own}, and ${nameOf(other)} has no figure of the same kind under this statistic.`,
  ].join(" ");
}

/** A row's figure by the measure, statistic and tasks of a human result, where it has one. */
function likeForLike(row: NonNullable<Side["row"]>, result: NonNullable<Side["result"]>, board: Board) {
  if (result.measure !== OWN_SCORE) {
    // A row's measures follow the board's statistic, which need not be the result's.
    const comparable = linesOn(board, result.measure).some(({ id }) => id === result.slug);
    return comparable ? figureOn(board, result.measure)(row)?.score : undefined;
  }
  const covered = new Set(result.tasks);
  const tasks = row.tasks.filter(({ task }) => covered.has(task));
  const whole = tasks.length === row.tasks.length;
  if (tasks.length === 0 || tasks.length < covered.size || (row.aggregates && !whole)) return undefined;
  return scoreUnder(result.stat ?? board.stat, { ...row, tasks }) ?? undefined;
}
