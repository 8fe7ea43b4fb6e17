"use client";

import { useState } from "react";
import stripAnsi from "strip-ansi";
import { formatCount } from "@/lib/contracts/amounts";
import type { PartView } from "@/lib/contracts/api/trajectories";
import { api, describeFailure } from "../ui/api";
import { Button } from "../ui/button";
import { apiAddress, type TrajectoryView } from "./address";
import { Marked } from "./marked";

// Clipped, so that no stack of accents can reach over the page's own words.
const PLAIN = "overflow-hidden wrap-anywhere whitespace-pre-wrap";

interface Props {
  view: TrajectoryView;
  step: number;
  part: PartView;
  className?: string;
}

/** A text's beginning, and the rest on demand. */
export function FoldedText({ view, step, part, className = "" }: Props) {
  const [loaded, setLoaded] = useState<{ text: string; next: number | null } | null>(null);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const { account, q } = view.query;
  const { text } = loaded ?? part;
  const left = part.chars - text.length;
  const more = left > 0 && loaded?.next !== null;
  const marked = (text: string) => <Marked text={part.kind === "result" ? stripAnsi(text) : text} q={q} />;

  async function load() {
    setBusy(true);
    setError(null);
    try {
      const stretch = await api("GET /runs/{id}/trajectory/steps/{step}/text", {
        params: { id: view.run, step: String(step) },
        query: { account, part: part.part, from: loaded?.next ?? 0 },
      });
      setLoaded({ text: (loaded?.text ?? "") + stretch.text, next: stretch.next });
    } catch (error) {
      setError(describeFailure(error));
    }
    setBusy(false);
  }

  return (
    <div className="min-w-0 space-y-1.5">
      <div
        tabIndex={loaded ? 0 : undefined}
        className={`${PLAIN} ${loaded ? "max-h-[70vh] overflow-y-auto" : ""} ${className}`}
      >
        {marked(text)}
      </div>
      {part.excerpt !== null && (!loaded || more) && (
        <div className="border-l-2 border-accent pl-2.5">
          <p className="text-xs text-muted">Its first match:</p>
          <div className={`${PLAIN} ${className}`}>{marked(part.excerpt)}</div>
        </div>
      )}
      {(more || loaded) && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">
          {more && (
            <Button small busy={busy} onClick={() => void load()}>
              Show more
            </Button>
          )}
          {loaded && (
            <Button small onClick={() => setLoaded(null)}>
              Fold
            </Button>
          )}
          {more && <span>{formatCount(left)} more characters</span>}
          {more && loaded && (
            <a href={apiAddress(view, `steps/${step}`)} className="link">
              Download the whole step
            </a>
          )}
          {error && (
            <span role="alert" className="text-alarm">
              {error}
            </span>
          )}
        </div>
      )}
    </div>
  );
}
