import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { describeFailure } from "./api";
import { keepFocus } from "./keep-focus";
import { afterRefresh, useRefreshTransition } from "./use-refresh";

/** Resolves to the address to go to next, or to anything else to stay and show the page afresh. */
export type Action = () => Promise<unknown>;

export function useAction() {
  const router = useRouter();
  const [pending, startTransition] = useRefreshTransition(true);
  const [waiting, setWaiting] = useState(false);
  const busy = waiting || pending;
  const [error, setError] = useState<string | null>(null);
  const restoreFocus = useRef<() => void>(undefined);
  // In the clean-up, as the result often takes this component off the page.
  useEffect(() => (busy ? () => restoreFocus.current?.() : undefined), [busy]);

  function run(action: Action): void {
    restoreFocus.current = keepFocus();
    setError(null);
    setWaiting(true);
    afterRefresh(() => start(action));
  }

  function start(action: Action): void {
    setWaiting(false);
    startTransition(async () => {
      try {
        const next = await action();
        startTransition(() => (typeof next === "string" ? router.push(next) : router.refresh()));
      } catch (error) {
        setError(describeFailure(error));
      }
    });
  }
  return { run, busy, error };
}
