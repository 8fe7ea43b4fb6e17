import type { ReactNode } from "react";
import { counted } from "@/lib/contracts/amounts";
import { Link } from "../ui/link";
import { Empty } from "../ui/notice";
import { Section } from "../ui/section";
import type { LabelledEntry, Scope } from "./scope";

/** In place of a view that has nothing to draw. `children` says why, and what would fill it. */
export function Nothing({ scope, title, children }: { scope: Scope; title: string; children: ReactNode }) {
  const { benchmark, board, rows } = scope;
  return (
    <Section title={title}>
      <Empty>
        {rows.length === 0 && board.entries.length > 0 ? (
          "No entry matches these filters. Clear them to see this view."
        ) : (
          <>
            {children}{" "}
            <Link href={`/import?benchmark=${benchmark.slug}`} className="link">
              Import results
            </Link>
          </>
        )}
      </Empty>
    </Section>
  );
}

const NAMED = 30;

/** The entries that a chart leaves out, so that none goes missing unsaid. */
export function LeftOut({
  rows,
  why,
  detail,
}: {
  rows: LabelledEntry[];
  why: string;
  detail?: (row: LabelledEntry) => string | null;
}) {
  if (rows.length === 0) return null;
  return (
    <details open={rows.length <= 5} className="max-w-4xl text-[0.8125rem] text-muted">
      <summary data-evidence className="hover:text-ink">
        <strong className="font-medium text-ink">Left out: {counted(rows.length, "entry", "entries")}</strong>{" "}
        {why}.
      </summary>
      <ul className="mt-1 space-y-0.5 pl-4">
        {rows.slice(0, NAMED).map((row) => (
          <li key={row.id}>
            <Link href={row.href} className="link">
              {row.label}
            </Link>
            {detail?.(row)?.replace(/^/, ". ")}
          </li>
        ))}
        {rows.length > NAMED && <li>and {rows.length - NAMED} more</li>}
      </ul>
    </details>
  );
}

export function Unranked({ rows }: { rows: LabelledEntry[] }) {
  const unranked = rows.filter(({ score }) => score === null);
  return <LeftOut rows={unranked} why="with no score under this statistic" detail={(row) => row.unranked} />;
}
