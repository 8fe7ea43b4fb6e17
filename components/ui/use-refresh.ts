import { useRouter } from "next/navigation";
import { useCallback, useLayoutEffect, useTransition } from "react";

/*
 * After the query has changed in place, Next's first refresh does not match its page and is tried again. If the query
 * changes or another refresh starts meanwhile, that is a second mismatch, and Next loads the whole page at the older
 * address. So while a refresh is under way, both wait for it.
 */
let underWay = 0;
/** Those of them that are no action, which may be an upload and is too long to wait for. */
let refreshing = 0;
/** The address that the router has yet to be told of, and the one that it knows. */
let untold: { address: string; over: string } | undefined;

const forget = () => void (untold = undefined);

/** Changes the query without asking the server. The back button undoes a `step`. */
export function changeAddress(address: string, step = false): void {
  const over = untold?.over ?? location.href;
  // The router ignores a change that carries its own state.
  history[step ? "pushState" : "replaceState"](underWay > 0 ? history.state : null, "", address);
  if (underWay === 0) return;
  untold = { address: location.href, over };
  addEventListener("popstate", forget, { once: true });
}

const waiting: (() => void)[] = [];

/** Calls `start` at once, or when the refresh under way has ended. */
export function afterRefresh(start: () => void): void {
  if (refreshing > 0) waiting.push(start);
  else start();
}

function release(isAction: boolean) {
  if (!isAction) refreshing--;
  if (--underWay === 0) tellRouter();
  if (refreshing === 0) for (const start of waiting.splice(0)) start();
}

function tellRouter() {
  if (!untold) return;
  const { address, over } = untold;
  forget();
  // A refresh puts the router's address back. Any other is that of a link that has been followed since.
  if ([address, over].includes(location.href)) history.replaceState(null, "", address);
}

/** As `useTransition`, for one that may refresh the page. */
export function useRefreshTransition(isAction: boolean) {
  const [pending, start] = useTransition();
  useLayoutEffect(() => {
    if (!pending) return;
    underWay++;
    if (!isAction) refreshing++;
    return () => queueMicrotask(() => release(isAction));
  }, [pending, isAction]);
  return [pending, start] as const;
}

/** Gives a function that renders the page again, or returns false if that is already under way. */
export function useRefresh(): () => boolean {
  const router = useRouter();
  const [, start] = useRefreshTransition(false);
  return useCallback(() => {
    if (underWay > 0) return false;
    start(() => router.refresh());
    return true;
  }, [router, start]);
}
