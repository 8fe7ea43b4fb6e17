/** Up to here every row goes to the browser, which then filters and sorts them without asking the server. */
export const MOST_UNPAGED = 250;
export const ROWS_A_PAGE = 50;

export interface BoardPaging {
  /** From 1. */
  page: number;
  /** How many rows all the pages hold. */
  rows: number;
}

export const pagesOf = ({ rows }: Pick<BoardPaging, "rows">) => Math.max(Math.ceil(rows / ROWS_A_PAGE), 1);

/** Boards shrink and people edit addresses, so what names no page gives the nearest. */
export function askedPage<Row>(
  rows: readonly Row[],
  asked: string | null,
): { shown: Row[]; paging: BoardPaging } {
  const page = Math.min(Math.max(Math.floor(Number(asked)) || 1, 1), pagesOf({ rows: rows.length }));
  return {
    shown: rows.slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE),
    paging: { page, rows: rows.length },
  };
}
