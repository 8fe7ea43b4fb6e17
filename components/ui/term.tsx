import { useId, type ReactNode } from "react";

interface Props {
  means: ReactNode;
  /** For a button whose face is only a sign. */
  label?: string;
  className?: string;
  children: ReactNode;
}

const DOTTED =
  "text-left underline decoration-edge/70 decoration-dotted decoration-1 underline-offset-3 hover:decoration-ink";

/** A word that explains itself by mouse, touch or keyboard, with scripts or without. */
export function Term({ means, label, className = DOTTED, children }: Props) {
  const id = useId();
  return (
    <>
      <button type="button" popoverTarget={id} aria-label={label} className={className}>
        {children}
      </button>
      <span id={id} popover="auto" role="note" className="term-note">
        {means}
      </span>
    </>
  );
}

/** Beside a word that is already a link. */
export function Explain({ what, means }: { what: string; means: ReactNode }) {
  return (
    <Term means={means} label={`Explain ${what}`} className="-mx-1 -my-1.5 p-1.5 text-muted hover:text-ink">
      <svg aria-hidden viewBox="0 0 12 12" className="size-3 fill-none stroke-current">
        <circle cx="6" cy="6" r="5.4" />
        <path d="M6 5.3v3.5M6 3.2v1.1" strokeWidth="1.2" />
      </svg>
    </Term>
  );
}
