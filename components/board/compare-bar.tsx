import { usePathname } from "next/navigation";
import type { Shown } from "./view";

export const COMPARE_FORM = "compare-picked";

interface Props {
  board: Shown;
  picked: number;
  /** Picked rows that the filters now hide, and whose boxes have left the form. */
  hidden: string[];
  most: number;
}

/** The rows' boxes belong to this form. The style sheet shows it once one is ticked, so it needs no script. */
export function CompareBar({ board, picked, hidden, most }: Props) {
  const advice =
    picked === 1 ? "1 picked. Pick another." : picked > most ? `Pick at most ${most}.` : `${picked} picked.`;
  return (
    <form id={COMPARE_FORM} action={`${usePathname()}/compare`} className="compare-bar">
      <input type="hidden" name="stat" value={board.stat} />
      <input type="hidden" name="interval" value={board.interval.method} />
      {hidden.map((id) => (
        <input key={id} type="hidden" name="entries" value={id} />
      ))}
      <p role="status">{picked === 0 ? `Pick 2 to ${most} rows.` : advice}</p>
      <p className="key-hint">Press Enter to compare them.</p>
      <button disabled={picked > most} className="button button-small button-primary disabled:opacity-60">
        Compare the picked rows
      </button>
    </form>
  );
}
