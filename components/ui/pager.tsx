import type { Paging } from "@/lib/contracts/api/shared";
import { Link } from "./link";

interface Props extends Paging {
  nextOffset: number | null;
  /** What else the address must keep. */
  filter?: Record<string, string>;
  newestFirst?: boolean;
}

export function Pager({ offset, limit, nextOffset, filter, newestFirst }: Props) {
  if (offset === 0 && nextOffset === null) return null;
  const to = (offset: number, label: string) => (
    <Link
      href={`?${new URLSearchParams({ ...filter, offset: String(offset), limit: String(limit) })}`}
      className="button button-small"
    >
      {label}
    </Link>
  );
  return (
    <nav aria-label="Pages" className="flex gap-2">
      {offset > 0 && to(Math.max(offset - limit, 0), newestFirst ? "Newer" : "Previous")}
      {nextOffset !== null && to(nextOffset, newestFirst ? "Older" : "Next")}
    </nav>
  );
}
