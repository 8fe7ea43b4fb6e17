import type { ReactNode } from "react";
import { budgetsOf } from "@/lib/boards/format";
import type { StandardView } from "@/lib/boards/views";
import type { Panel } from "@/lib/contracts/published";
import { BoardFilters } from "../board/board-filters";
import { filterChoices } from "../board/filter-choices";
import { readFilter } from "../board/query";
import { CategoriesView } from "./categories-view";
import { CompletionView } from "./completion-view";
import { CostView } from "./cost-view";
import { Credits } from "./credits";
import { CurveView } from "./curve-view";
import { FollowFilters } from "./follow-filters";
import { PanelView } from "./panel-view";
import { ProgressView } from "./progress-view";
import { RunsView } from "./runs-view";
import type { Scope } from "./scope";
import { TasksView } from "./tasks-view";

const STANDARD: Record<StandardView, (scope: Scope) => ReactNode> = {
  tasks: TasksView,
  categories: CategoriesView,
  runs: RunsView,
  completion: CompletionView,
  "best-at-k": CurveView,
  cost: CostView,
  progress: ProgressView,
};

const BY_CATEGORY: StandardView[] = ["tasks", "categories", "runs", "completion"];

export function BoardViewPanel({ scope, view }: { scope: Scope; view: StandardView | Panel }) {
  const { entries } = scope.board;
  const byTask = BY_CATEGORY.some((slug) => slug === view);
  const filter = readFilter(scope.query);
  const budgets = [...budgetsOf(scope.rows)].filter(Boolean);
  return (
    <>
      {entries.length > 0 && <BoardFilters choices={filterChoices(entries)} shown={scope.rows.length} />}
      {budgets.length > 1 && (
        <p data-credits className="text-[0.8125rem] text-muted">
          Budgets differ between these entries.
        </p>
      )}
      {filter.category !== undefined && !byTask && (
        <p data-credits className="text-[0.8125rem] text-muted">
          These figures cover all tasks. Here a category only chooses the entries.
        </p>
      )}
      <FollowFilters drawn={filter}>
        {typeof view === "string" ? (
          <Standard scope={scope} view={view} />
        ) : (
          <PanelView scope={scope} panel={view} />
        )}
        <Credits {...scope} />
      </FollowFilters>
    </>
  );
}

function Standard({ scope, view }: { scope: Scope; view: StandardView }) {
  const Drawn = STANDARD[view];
  return <Drawn {...scope} />;
}
