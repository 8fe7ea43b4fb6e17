import type { ReactNode } from "react";

/** The head of a table whose first column names its rows, and whose others hold figures. */
export function FigureHeads({ first, names }: { first: string; names: ReactNode[] }) {
  return (
    <thead>
      <tr>
        <th scope="col">{first}</th>
        {names.map((name, index) => (
          <th key={index} scope="col" className="number max-w-40 truncate">
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** Scrolls in its own frame, which the keyboard can reach. */
export function Table({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="card relative overflow-x-auto">
      <table aria-label={label} className="data-table">
        {children}
      </table>
    </div>
  );
}
