import { Link } from "../ui/link";
import type { Scope } from "./scope";

interface Paging {
  /** The parameter that holds the page's number. */
  param: string;
  size: number;
  /** In the plural. */
  of: string;
}

/** One page of a list, with the links to the others. A page past the end is the last one. */
export function withPager<Item>(
  { query, address }: Pick<Scope, "query" | "address">,
  all: readonly Item[],
  { param, size, of }: Paging,
) {
  const last = Math.max(Math.ceil(all.length / size), 1);
  const page = Math.min(Math.max(Math.trunc(Number(query.get(param))) || 1, 1), last);
  const items = all.slice((page - 1) * size, page * size);
  if (last === 1) return { items, pager: null, part: "" };

  const part = `${of} ${(page - 1) * size + 1}–${(page - 1) * size + items.length} of ${all.length}`;
  const step = (to: number, label: string) =>
    to >= 1 && to <= last ? (
      <Link
        href={address({ [param]: to === 1 ? null : String(to) })}
        scroll={false}
        className="button button-small"
      >
        {label}
      </Link>
    ) : (
      <span
        aria-hidden
        className="button button-small pointer-events-none border-dashed bg-transparent text-muted"
      >
        {label}
      </span>
    );
  const pager = (
    <nav aria-label={`Pages of ${of.toLowerCase()}`} className="flex items-center gap-2 text-[0.8125rem]">
      {step(page - 1, "Previous")}
      {step(page + 1, "Next")}
      <span className="text-muted">{part}</span>
    </nav>
  );
  return { items, pager, part: ` ${part}.` };
}

export const entryPages = (size: number): Paging => ({ param: "page", size, of: "Entries" });
export const taskPages = (size: number): Paging => ({ param: "tasks", size, of: "Tasks" });
