import type { BoardFilter } from "@/lib/contracts/api/boards";
import { SORT_KEYS } from "@/lib/scoring/sort";
import { PROVENANCE_WORDS } from "./provenances";

/** These change figures, so the server reads them. */
export const SETTING_NAMES = ["stat", "interval", "track"];
export const FILTER_NAMES = ["q", "provenance", "model", "category"] as const;
export const ORDER_NAMES = ["sort", "order"];

type Search = Pick<URLSearchParams, "get">;

/** Forms send empty fields and people edit addresses, so what cannot be read filters nothing. */
export function readFilter(search: Search): BoardFilter {
  const text = (name: string) => search.get(name)?.slice(0, 200) || undefined;
  const oneOf = <Choice extends string>(name: string, choices: readonly Choice[]) =>
    choices.find((choice) => choice === search.get(name));
  const category = text("category");
  return {
    q: text("q"),
    provenance: oneOf("provenance", Object.keys(PROVENANCE_WORDS) as (keyof typeof PROVENANCE_WORDS)[]),
    model: text("model"),
    category,
    sort: oneOf("sort", category ? [...SORT_KEYS, "category" as const] : SORT_KEYS),
    order: oneOf("order", ["asc", "desc"]),
  };
}

export function pairsOf(search: Search, names: readonly string[]): [string, string][] {
  return names.flatMap((name) => {
    const value = search.get(name);
    return value ? [[name, value] satisfies [string, string]] : [];
  });
}
