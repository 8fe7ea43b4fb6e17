import { BOARDS, simulate, trueScore } from "./coverage";
import { POPULATIONS } from "./populations";
import { printTable } from "./table";

const TASK_COUNTS = [5, 20, 82];

const results = Object.entries(POPULATIONS).map(([name, population], index) => {
  const truth = trueScore(population, index);
  return {
    name,
    cells: TASK_COUNTS.map((tasks) => simulate(population, truth, tasks, 1000 * tasks + index)),
  };
});

type Measure = keyof ReturnType<typeof simulate>;
const percents = (cells: Record<Measure, number>[], measure: Measure) =>
  cells.map((cell) => `${(100 * cell[measure]).toFixed(1)}%`);
const columns = TASK_COUNTS.map((tasks) => `${tasks} tasks`);

printTable(
  `How often a 95% interval for Best@3 contains the true score (${BOARDS} boards a cell)`,
  ["Method", "Scores", ...columns],
  (["expanded", "percentile", "runs"] as const).flatMap((method) =>
    results.map(({ name, cells }) => [method, name, ...percents(cells, method)]),
  ),
);

printTable(
  "How often the paired test separates two entries of equal skill (nominally 5%)",
  ["Scores", ...columns],
  results.map(({ name, cells }) => [name, ...percents(cells, "falseVerdict")]),
);
