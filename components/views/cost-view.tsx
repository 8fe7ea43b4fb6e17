import { formatBudget, formatHours, formatUsd, NONE } from "@/lib/boards/format";
import { paretoFront } from "@/lib/boards/pareto";
import { runsNeeded } from "@/lib/scoring";
import { statOf } from "../board/view";
import { Switch } from "../ui/switch";
import { LeftOut, Nothing } from "./absences";
import { FrontFigure } from "./front-figure";
import type { LabelledEntry, Scope } from "./scope";

const TITLE = "Cost against score";

const COSTS = [
  {
    kind: "usd",
    name: "Dollars",
    field: "costUsd",
    label: "Dollars a run",
    unknown: "whose cost is unknown, which is not $0",
  },
  { kind: "hours", name: "Hours", field: "hours", label: "Time a run", unknown: "whose time is unknown" },
] as const;

const allowed = ({ budget }: LabelledEntry) =>
  formatBudget(budget) ? `Its budget was ${formatBudget(budget)}.` : null;

export function CostView(scope: Scope) {
  const { board, rows, query } = scope;
  const ranked = rows.filter(({ score }) => score !== null);
  const offered = COSTS.filter(({ field }) => ranked.some((row) => row[field] !== null));
  const chosen = offered.find(({ kind }) => kind === query.get("cost")) ?? offered[0];
  if (!chosen) {
    return (
      <Nothing scope={scope} title={TITLE}>
        No ranked entry states what its runs cost or how long they took, and a budget is only a limit. A table
        of runs with a cost_usd or an hours column would fill this.
      </Nothing>
    );
  }
  const costed = ranked
    .flatMap((row) =>
      row[chosen.field] === null ? [] : [{ row, cost: row[chosen.field]!, score: row.score! }],
    )
    .sort((a, b) => a.cost - b.cost || b.score - a.score);
  const front = new Set(paretoFront(costed.filter(({ row }) => row.people === null)));
  const placed = costed.map((point) => ({ row: point.row, x: point.cost, leads: front.has(point) }));
  const k = runsNeeded(statOf(board));
  const what = `What one run took, on average, against the entry’s score. No agent beats one on the Pareto front without spending more.${k > 1 ? ` Reaching a Best@${k} takes ${k} such runs.` : ""}`;

  return (
    <FrontFigure
      scope={scope}
      title={TITLE}
      what={what}
      placed={placed}
      x={{ label: chosen.label, kind: chosen.kind }}
      front="Pareto front"
      controls={
        offered.length > 1 && (
          <Switch
            name="Cost in"
            means="An entry has a figure only if every one of its runs states it, or its source does."
            choices={offered.map(({ kind, name }) => ({
              label: name,
              current: kind === chosen.kind,
              change: { cost: kind },
            }))}
          />
        )
      }
      after={[
        {
          head: COSTS[0].label,
          cell: ({ row }) => (row.costUsd === null ? "unknown" : formatUsd(row.costUsd)),
        },
        {
          head: COSTS[1].label,
          cell: ({ row }) => (row.hours === null ? "unknown" : formatHours(row.hours)),
        },
        { head: "Budget", cell: ({ row }) => formatBudget(row.budget) ?? "undisclosed" },
        { head: "Pareto front", cell: ({ leads }) => (leads ? "On it" : NONE) },
      ]}
      leftOut={
        <LeftOut
          rows={ranked.filter((row) => row[chosen.field] === null)}
          why={chosen.unknown}
          detail={allowed}
        />
      }
    />
  );
}
