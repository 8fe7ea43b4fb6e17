import { categoryFigure } from "@/lib/boards/filter";
import { categoriesOf } from "@/lib/boards/side-figures";
import { linesOver } from "@/lib/boards/views-lines";
import { counted } from "@/lib/contracts/amounts";
import { mean, statWord } from "@/lib/scoring";
import { statOf } from "../board/view";
import { Nothing } from "./absences";
import { Faceted, hasAny, type Aspect } from "./faceted";
import { withPager } from "./paging";
import { named, scoreLabel, tasksOf, type Scope } from "./scope";

const TITLE = "Scores by category";

export function CategoriesView(scope: Scope) {
  const { board, rows } = scope;
  const chosen = new Set(tasksOf(scope).map(({ category }) => category));
  const all = [...categoriesOf(board.tasks)].filter(([category]) => chosen.has(category));
  const categories = withPager(scope, all, { param: "categories", size: 6, of: "Categories" });
  const aspects = categories.items.map(([category, tasks]): Aspect => ({
    title: `${category} (${counted(tasks.size, "task")})`,
    figureOf(row) {
      const figure = categoryFigure(row, category);
      const means = row.tasks.flatMap(({ task, mean }) => (tasks.has(task) ? (mean ?? []) : []));
      return (
        figure && {
          ...figure,
          aggregates: row.aggregates,
          mean: means.length === tasks.size ? mean(means) : null,
        }
      );
    },
    lines: named(linesOver(board, [...tasks], statOf(board))),
  }));
  if (!rows.some(hasAny(aspects))) {
    return (
      <Nothing scope={scope} title={TITLE}>
        {all.length === 0
          ? "This benchmark’s tasks are not grouped in categories. Giving several tasks the same category would fill this."
          : `No entry has a ${statWord(board.stat)} on every task of a category. Choose another statistic, or add runs.`}
      </Nothing>
    );
  }
  return (
    <Faceted
      scope={scope}
      title={TITLE}
      about={`Each entry’s ${statWord(board.stat)} on the tasks of each category. A category has fewer tasks than the board, so its intervals are wider.`}
      aspects={aspects}
      label={scoreLabel(board)}
      unit={board.unit}
      pager={categories.pager}
    />
  );
}
