"use client";

import { type ComponentProps, useEffect, useRef } from "react";
import type { QueryChange } from "./query-change";
import { addressNow, useAddress } from "./use-address";
import { changeAddress } from "./use-refresh";

interface Props extends ComponentProps<"a"> {
  change: QueryChange;
  /** The id of what the change shows, which on a phone may be off the screen. */
  reveals?: string;
  /** Whether the back button undoes it. */
  step?: boolean;
}

/** Changes state that lives in the address without asking the server. With scripts off it is a plain link. */
export function StateLink({ change, reveals, step = false, ...props }: Props) {
  const href = useAddress()(change);
  // Next begins to watch the history in an effect. A click before that would change the address and not the page.
  const watched = useRef(false);
  useEffect(() => void (watched.current = true), []);
  return (
    <a
      {...props}
      href={href}
      onClick={(event) => {
        if (!watched.current || event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        changeAddress(addressNow(change), step);
        if (reveals) document.getElementById(reveals)?.scrollIntoView({ block: "nearest" });
      }}
    />
  );
}
