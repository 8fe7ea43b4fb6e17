import type { BoardEntry } from "@/lib/contracts/api/boards";

const distinct = (names: string[]) => [...new Set(names)];

/** What a board's filters offer, from all its rows. */
export const filterChoices = (rows: readonly BoardEntry[]) => ({
  entries: rows.length,
  provenances: distinct(rows.map(({ provenance }) => provenance)),
  models: distinct(rows.map(({ model }) => model ?? ""))
    .filter(Boolean)
    .sort((a, b) => a.localeCompare(b, "en")),
  categories: distinct(rows.flatMap((row) => row.categories.map(({ category }) => category))),
});

export type FilterChoices = ReturnType<typeof filterChoices>;
