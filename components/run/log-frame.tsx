"use client";

import { useState } from "react";
import type { LogQuery } from "@/lib/contracts/api/runs";
import type { LogSource } from "@/lib/contracts/protocol";
import { api, describeFailure } from "../ui/api";
import { Button } from "../ui/button";
import { usePoll } from "../ui/use-poll";
import { LogPassages } from "./log-passages";
import { earlierOf, nextOf, UNOPENED, withEarlier, withLater, type LogWindow } from "./log-window";
import { useLogScroll } from "./use-log-scroll";

const FOLLOW_MS = 1000;

interface Props {
  run: string;
  source: LogSource | undefined;
  from: "beginning" | "end";
  className: string;
}

function describe({ state, pieces }: LogWindow, filtered: boolean): string {
  if (state === "loading") return "Reading the log…";
  if (state === "detached") return "The log goes on below this.";
  if (pieces.length > 0)
    return state === "complete" ? "End of the log." : "Following. Scroll up to stay in place.";
  if (filtered) return "Nothing to show from this source.";
  return state === "complete"
    ? "This run wrote no log."
    : "Nothing yet. Output appears here once the run starts.";
}

export function LogFrame({ run, source, from, className }: Props) {
  const [log, setLog] = useState(UNOPENED);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const { frame, isAtEnd, onScroll, holdPlace } = useLogScroll(log, from === "end");
  const read = (query: Partial<LogQuery>, signal?: AbortSignal) =>
    api("GET /runs/{id}/logs", { params: { id: run }, query: { source, limit: 200, ...query }, signal });

  const [after, before] = [nextOf(log), earlierOf(log)];
  const trouble = usePoll(log.state === "loading" || log.state === "following", async (signal) => {
    const opening = log.state === "loading";
    const page = await read({ after, last: opening && from === "end" }, signal);
    const keepTop = !isAtEnd();
    setLog((log) =>
      withLater(opening && from === "beginning" ? { ...log, state: "detached" } : log, after, page, keepTop),
    );
    return page.more ? 0 : FOLLOW_MS;
  });

  async function load(side: "earlier" | "later") {
    setBusy(true);
    try {
      const page = await read(side === "earlier" ? { before: before!, last: true } : { after });
      holdPlace();
      setLog((log) => (side === "earlier" ? withEarlier(log, before!, page) : withLater(log, after, page)));
      setFailure(null);
    } catch (error) {
      setFailure(describeFailure(error));
    }
    setBusy(false);
  }
  const loader = (side: "earlier" | "later") => (
    <p className="py-2 text-center font-sans">
      <Button small busy={busy} onClick={() => void load(side)}>
        Load {side} lines
      </Button>
    </p>
  );

  return (
    <>
      <div
        ref={frame}
        role="log"
        aria-label="Log"
        aria-live="off"
        tabIndex={0}
        onScroll={onScroll}
        className={`overflow-y-auto p-3 font-mono text-xs/5 -outline-offset-2 [overflow-anchor:none] ${className}`}
      >
        {before !== null && loader("earlier")}
        <LogPassages log={log} />
        {log.state === "detached" && loader("later")}
      </div>
      <p role="status" className="border-t border-line bg-well px-3 py-1.5 text-xs text-muted">
        {trouble ?? failure ?? describe(log, source !== undefined)}
      </p>
    </>
  );
}
