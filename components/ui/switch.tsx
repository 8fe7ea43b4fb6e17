"use client";

import { useId, type ReactNode } from "react";
import { Link } from "./link";
import type { QueryChange } from "./query-change";
import { Term } from "./term";
import { useAddress } from "./use-address";

export interface SwitchChoice {
  label: string;
  current: boolean;
  change: QueryChange;
  /** Why choosing it would show nothing. */
  idle?: string | undefined;
  /** Others of its kind, too many to set side by side. */
  menu?: { label: string; choices: SwitchChoice[] };
}

const SEGMENT = "truncate px-2 py-1 hover:text-ink";

/** Links that set a parameter of the address. */
export function Switch({
  name,
  means,
  choices,
}: {
  name: string;
  means: ReactNode;
  choices: SwitchChoice[];
}) {
  const addressWith = useAddress();
  return (
    <nav aria-label={name} className="flex min-w-0 items-center gap-2 text-[0.8125rem] text-muted">
      <span className="shrink-0 max-sm:min-w-12">
        <Term means={means}>{name}</Term>
      </span>
      <span className="flex min-w-0 flex-wrap rounded-lg bg-well p-0.5">
        {choices.map(({ label, current, change, idle, menu }) => (
          <span
            key={label}
            className={`flex min-w-0 rounded-md ${current ? "bg-card font-semibold text-ink shadow-xs ring-1 ring-edge/40" : ""}`}
          >
            {menu && choices.length === 1 ? (
              <Menu {...menu} face={label} />
            ) : (
              <>
                <Link
                  href={addressWith(change)}
                  scroll={false}
                  aria-current={current || undefined}
                  title={idle}
                  className={`${SEGMENT} ${menu ? "pr-0" : ""} ${idle && !current ? "line-through decoration-edge" : ""}`}
                >
                  {label}
                </Link>
                {menu && <Menu {...menu} />}
              </>
            )}
          </span>
        ))}
      </span>
    </nav>
  );
}

function Menu({ label, choices, face }: NonNullable<SwitchChoice["menu"]> & { face?: string }) {
  const id = useId();
  const addressWith = useAddress();
  return (
    <>
      <button
        type="button"
        popoverTarget={id}
        aria-label={face ? `${face}. ${label}` : label}
        className="flex min-w-0 items-center hover:text-ink"
      >
        {face && <span className={`${SEGMENT} pr-0`}>{face}</span>}
        <svg aria-hidden viewBox="-6 0 24 12" className="h-3 shrink-0 fill-none stroke-current">
          <path d="M2 4l4 4 4-4" strokeWidth="1.6" />
        </svg>
      </button>
      <span id={id} popover="auto" className="term-note max-h-72 p-1">
        {choices.map(({ label, current, change }) => (
          <Link
            key={label}
            href={addressWith(change)}
            scroll={false}
            aria-current={current || undefined}
            className="block rounded px-3 py-1.5 hover:bg-well aria-[current]:font-semibold"
            onClick={(event) => event.currentTarget.parentElement?.hidePopover()}
          >
            {label}
          </Link>
        ))}
      </span>
    </>
  );
}
