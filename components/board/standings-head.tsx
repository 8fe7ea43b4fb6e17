import type { BoardFilter } from "@/lib/contracts/api/boards";
import { statLabel, statWord } from "@/lib/scoring/view";
import { AxisHead } from "../charts/axis-head";
import type { Scale } from "../charts/scale";
import { StateLink } from "../ui/state-link";
import { Explain, Term } from "../ui/term";
import { explainStat, TERMS } from "./glossary";
import type { FilledColumns } from "./standing";
import { RankAndEntryHeads } from "./standing-cells";
import { useBoardFilter } from "./use-board-filter";
import { statOf, type Shown } from "./view";

export function StandingsHead({
  board,
  scale,
  columns,
}: {
  board: Shown;
  scale: Scale;
  columns: FilledColumns;
}) {
  const { category } = useBoardFilter();
  const stat = statOf(board);
  return (
    <thead>
      <tr>
        <th scope="col" className="pick">
          <span className="sr-only">Pick to compare</span>
        </th>
        <RankAndEntryHeads />
        <SortHead by="score" name={statLabel(stat)} means={explainStat(stat)} className="score" />
        {columns.mean && <SortHead by="mean" name="Mean" means={explainStat("mean")} className="mean" />}
        <th scope="col" className="plot">
          <span className="sr-only">Score and interval</span>
          <AxisHead {...scale} />
        </th>
        {category !== undefined && (
          <SortHead
            by="category"
            name={category}
            means={`The ${statWord(stat)} on this category’s tasks alone. The rank is still by all tasks.`}
            className="figure category"
          />
        )}
        {columns.completion && <SortHead by="completion" name="Completion" means={TERMS.completion} />}
        {columns.improvementRate && <SortHead by="improvementRate" name="Improved" means={TERMS.improved} />}
        <SortHead by="runs" name="Runs" means={TERMS.runs} />
        <SortHead by="costUsd" name="Cost" means={TERMS.cost} under="and budget" />
        {columns.against && (
          <th scope="col" className="verdict">
            <Term means={TERMS.verdict}>Against {columns.against}</Term>
          </th>
        )}
      </tr>
    </thead>
  );
}

interface SortProps {
  by: NonNullable<BoardFilter["sort"]>;
  name: string;
  means: string;
  under?: string;
  className?: string;
}

function SortHead({ by, name, means, under, className = "figure" }: SortProps) {
  const { sort = "score", order = "desc" } = useBoardFilter();
  const sorted = sort === by ? order : null;
  return (
    <th scope="col" aria-sort={sorted ? (`${sorted}ending` as const) : undefined} className={className}>
      <span className="inline-flex items-center gap-0.5">
        <StateLink
          step
          change={{ sort: by, order: sorted === "desc" ? "asc" : "desc", page: null }}
          aria-label={`Sort by ${name}`}
          className={`quiet-link -my-1 max-w-32 truncate py-1 ${sorted ? "font-semibold text-ink" : ""}`}
        >
          {sorted && (sorted === "asc" ? "↑ " : "↓ ")}
          {name}
        </StateLink>
        <Explain what={name} means={means} />
      </span>
      {under && <span className="block font-normal max-wide:hidden">{under}</span>}
    </th>
  );
}
