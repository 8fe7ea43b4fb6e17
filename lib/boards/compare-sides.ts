import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { MAX_COMPARED, type Compared } from "@/lib/contracts/api/comparisons";
import { Refusal } from "@/lib/contracts/errors";
import type { Summariser, TaskRuns } from "@/lib/scoring";
import { labelsOf } from "./labels";

type Shown = Compared["sides"][number];

export interface Side extends Shown {
  /** What the paired test resamples. */
  runs: TaskRuns[];
  row?: BoardEntry;
  result?: Board["humanResults"][number];
}

export type SideChoice = Pick<Shown, "id" | "label" | "kind" | "human">;

/** Everything on a board that can be compared. */
export function choicesOf(board: Board): SideChoice[] {
  const labels = labelsOf(board.entries);
  const mark = (id: "baseline" | "reference", label: string): SideChoice[] => {
    const line = board.baselines.find((each) => each.id === id);
    const given = board.tasks.some((task) => task[id] !== null);
    const human = line?.human ?? false;
    return given ? [{ id, kind: id, label: human ? "Human result" : (line?.label ?? label), human }] : [];
  };
  return [
    ...board.entries.map(({ id, people }): SideChoice => ({
      id,
      kind: "entry",
      label: labels.get(id)!,
      human: people !== null,
    })),
    ...mark("reference", "Reference"),
    ...mark("baseline", "Baseline"),
    ...board.humanResults.map(({ slug, label }): SideChoice => ({
      id: slug,
      kind: "human-result",
      label,
      human: true,
    })),
  ];
}

export const splitIds = (list: string) => [...new Set(list.split(/[\s,]+/).filter(Boolean))];

/** Fills up to two sides from the top of the board, those that can be tested first, and then from its lines. */
export function completePair(ids: readonly string[], board: Board): string[] {
  const choices = choicesOf(board).map(({ id }) => id);
  const last = new Set([
    ...board.entries.filter(({ rank }) => rank === null).map(({ id }) => id),
    ...board.humanResults.filter(({ apart }) => apart !== null).map(({ slug }) => slug),
  ]);
  const testable = board.entries
    .filter(({ rank, tasks }) => rank !== null && tasks.some(({ score }) => score !== null))
    .map(({ id }) => id);
  const paired = new Set([...ids, ...testable]).size > 1 ? testable : [];
  const all = new Set([...ids, ...paired, ...choices.filter((id) => !last.has(id)), ...last]);
  return [...all].slice(0, Math.max(ids.length, 2));
}

export function sidesOf(board: Board, ids: readonly string[], summariser: Summariser): Side[] {
  if (ids.length < 2 || ids.length > MAX_COMPARED) {
    throw new Refusal(
      "invalid",
      `A comparison takes 2 to ${MAX_COMPARED} different entries, and this names ${ids.length}.`,
    );
  }
  const choices = choicesOf(board);
  return ids.map((id) => {
    const choice = choices.find((each) => each.id === id);
    if (choice) return { ...choice, ...figuresOf(choice, board, summariser) };
    const others = choices.filter(({ kind }) => kind !== "entry").map((each) => each.id);
    throw new Refusal(
      "not-found",
      `${board.benchmark.name} has nothing called "${id.slice(0, 80)}" to compare. Use the id of a public entry on its board${
        others.length > 0 ? `, or one of: ${others.join(", ")}` : ""
      }.`,
    );
  });
}

/** A paper's row has no runs, so its score on each task stands for them. */
export const pairedRuns = ({ aggregates, tasks }: BoardEntry, summariser: Summariser): TaskRuns[] =>
  aggregates
    ? tasks.flatMap(({ task, score }) => (score === null ? [] : summariser.constant(task, score)))
    : tasks;

function figuresOf(
  { id, kind }: SideChoice,
  board: Board,
  summariser: Summariser,
): Omit<Side, keyof SideChoice> {
  const known = (tasks: { task: string; score: number | null }[]) =>
    tasks.flatMap(({ task, score }) => (score === null ? [] : [{ task, score }]));
  const constant = (tasks: Shown["tasks"]) => ({
    tasks,
    runs: tasks.map(({ task, score }) => summariser.constant(task, score)),
  });

  if (kind === "entry") {
    const row = board.entries.find((each) => each.id === id)!;
    const { score, low, high } = row;
    const tasks = known(row.tasks);
    return { row, score, low, high, tasks, runs: pairedRuns(row, summariser) };
  }
  const line = {
    score: board.baselines.find((each) => each.id === id)?.score ?? null,
    low: null,
    high: null,
  };
  if (kind !== "human-result") {
    return {
      ...line,
      ...constant(known(board.tasks.map((task) => ({ task: task.task, score: task[kind] })))),
    };
  }
  return { ...line, ...constant([]), result: board.humanResults.find(({ slug }) => slug === id)! };
}
