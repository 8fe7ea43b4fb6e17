import type { ReactNode } from "react";
import { Section } from "../ui/section";
import { Key, Legend } from "./legend";
import { SaveButton } from "./save-button";
import type { LegendKey } from "./symbols";

interface Props {
  title: string;
  about: ReactNode;
  /** Says what is drawn to someone who has only the saved file. */
  caption: string;
  legend: LegendKey[];
  /** Switches and pagers. */
  controls?: ReactNode;
  /** The same figures as text. A heat map is its own table. */
  table?: ReactNode;
  /** What its lines rest on, and what it leaves out. */
  notes?: ReactNode;
  children: ReactNode;
}

/** A chart, its legend, the table behind it and the button that saves it. */
export function ChartFigure({ title, about, caption, legend, controls, table, notes, children }: Props) {
  return (
    <Section title={title} about={about}>
      {controls && <div className="flex flex-wrap gap-x-6 gap-y-2 empty:hidden">{controls}</div>}
      <figure aria-label={title} className="card overflow-hidden">
        {children}
        <figcaption className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 border-t border-line px-4 py-2.5">
          <div className="min-w-0 flex-1 basis-64">
            <Legend>
              {legend.map(({ mark, label }, index) => (
                <Key key={index} mark={mark}>
                  {label}
                </Key>
              ))}
            </Legend>
          </div>
          <SaveButton title={title} caption={caption} />
        </figcaption>
      </figure>
      {notes}
      {table}
    </Section>
  );
}
