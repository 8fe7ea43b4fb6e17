import type { Page } from "@/lib/contracts/api/shared";

const LONGEST_PAGE = 200;

/** Every item of a paged list. */
export async function everyItem<Item>(
  read: (paging: { offset: number; limit: number }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: Page<Item> = await read({ offset, limit: LONGEST_PAGE });
    items.push(...page.items);
    offset = page.nextOffset;
  }
  return items;
}
