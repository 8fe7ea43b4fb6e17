import type { Page, Paging } from "@/lib/contracts/api/shared";

interface Pageable<Row> {
  limit(count: number): { offset(count: number): PromiseLike<Row[]> };
}

export async function paged<Row>(query: Pageable<Row>, { limit, offset }: Paging): Promise<Page<Row>> {
  const rows = await query.limit(limit + 1).offset(offset);
  return { items: rows.slice(0, limit), nextOffset: rows.length > limit ? offset + limit : null };
}

/** For a list that is already whole. */
export function pageOf<Item>(all: readonly Item[], { limit, offset }: Paging): Page<Item> {
  const end = offset + limit;
  return { items: all.slice(offset, end), nextOffset: end < all.length ? end : null };
}
