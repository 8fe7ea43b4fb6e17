import type { BoardEntry, BoardFilter } from "@/lib/contracts/api/boards";
import { sortRows, type SortKey } from "@/lib/scoring/sort";

type Filterable = Pick<
  BoardEntry,
  SortKey | "entry" | "lab" | "model" | "provenance" | "rank" | "hasResult"
> & {
  categories: readonly { category: string; score: number }[];
};

const fold = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export function categoryFigure<Figure extends { category: string }>(
  row: { categories: readonly Figure[] },
  category: string | undefined,
): Figure | undefined {
  return category === undefined
    ? undefined
    : row.categories.find((each) => fold(each.category) === fold(category));
}

/** The rows that a page shows, in its order. The browser, the API and every export share it, so they agree. */
export function filterRows<Row extends Filterable>(rows: readonly Row[], filter: BoardFilter): Row[] {
  const { q = "", provenance, model, category, sort = "score", order = "desc" } = filter;
  const words = fold(q).split(/\s+/).filter(Boolean);
  const kept = rows.filter((row) => {
    const names = words.length > 0 ? fold([row.entry, row.lab?.name, row.model].join("\n")) : "";
    return (
      words.every((word) => names.includes(word)) &&
      (provenance === undefined || row.provenance === provenance) &&
      (model === undefined || fold(row.model ?? "") === fold(model)) &&
      (category === undefined || categoryFigure(row, category) !== undefined)
    );
  });
  if (sort !== "category") return sortRows(kept, sort, order);
  const keyed = kept.map((row) => ({
    row,
    rank: row.rank,
    hasResult: row.hasResult,
    category: categoryFigure(row, category)?.score ?? null,
  }));
  return sortRows(keyed, "category", order).map(({ row }) => row);
}
