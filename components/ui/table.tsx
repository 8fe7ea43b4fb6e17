import type { ReactNode } from "react";

interface HeadProps {
  first: string;
  names: ReactNode[];
  /** Whether the first column stays in sight while the table scrolls. Its rows' heads must do the same. */
  sticky?: boolean;
}

/** The head of a table whose first column names its rows, and whose others hold figures. */
export function FigureHeads({ first, names, sticky }: HeadProps) {
  return (
    <thead>
      <tr>
        <th scope="col" className={sticky ? "sticky left-0 bg-card" : undefined}>
          {first}
        </th>
        {names.map((name, index) => (
          <th key={index} scope="col" className="number whitespace-normal">
            <span className="ml-auto block max-w-56">{name}</span>
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** Scrolls in its own frame, which the keyboard can reach. */
export function Table({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="card scroll-frame">
      <table aria-label={label} className="data-table">
        {children}
      </table>
    </div>
  );
}
