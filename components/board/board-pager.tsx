"use client";

import { formatCount } from "@/lib/contracts/amounts";
import { Link } from "../ui/link";
import { useAddress } from "../ui/use-address";
import { pagesOf, ROWS_A_PAGE, type BoardPaging } from "./paging";

/** The filters stand just above the rows, so a new page is read from its top. */
export const FILTERS_ID = "filters";

export function BoardPager({ page, rows }: BoardPaging) {
  const addressWith = useAddress();
  const last = pagesOf({ rows });
  if (last === 1) return null;
  const to = (other: number, label: string) =>
    other === page || other < 1 || other > last ? (
      <span aria-hidden className="button button-small pointer-events-none opacity-40">
        {label}
      </span>
    ) : (
      <Link
        href={`${addressWith({ page: other === 1 ? null : String(other) })}#${FILTERS_ID}`}
        className="button button-small"
      >
        {label}
      </Link>
    );
  const [from, until] = [(page - 1) * ROWS_A_PAGE + 1, Math.min(page * ROWS_A_PAGE, rows)].map(formatCount);
  return (
    <nav aria-label="Pages" className="flex flex-wrap items-center justify-between gap-2">
      <p className="text-[0.8125rem] text-muted">{`Entries ${from} to ${until} of ${formatCount(rows)}`}</p>
      <div className="flex gap-2">
        {to(1, "First")}
        {to(page - 1, "Previous")}
        {to(page + 1, "Next")}
        {to(last, "Last")}
      </div>
    </nav>
  );
}
