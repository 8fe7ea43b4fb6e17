"use client";

import { useState } from "react";
import type { LogSource } from "@/lib/contracts/protocol";
import { Button } from "../ui/button";
import { DownloadLink } from "./download-link";
import { LogFrame } from "./log-frame";

const SOURCES: Record<LogSource, string> = {
  agent: "Agent",
  setup: "Set-up",
  grader: "Grader",
  network: "Network",
  runner: "Runner",
};

/** Give it a `key` that changes with the run: it holds one log and its place in it. */
export function RunLog({ run, className }: { run: string; className: string }) {
  const [source, setSource] = useState<LogSource>();
  const [jump, setJump] = useState<{ to: "beginning" | "end"; count: number }>({ to: "end", count: 0 });
  return (
    <div className="card overflow-hidden">
      <div className="flex flex-wrap items-center gap-1.5 border-b border-line bg-well p-2">
        <select
          aria-label="Source"
          value={source ?? ""}
          onChange={({ target }) => setSource((target.value as LogSource | "") || undefined)}
          className="control control-small mr-auto w-auto min-w-20 basis-0 grow pr-8 sm:max-w-36"
        >
          <option value="">All</option>
          {Object.entries(SOURCES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        {(["beginning", "end"] as const).map((to) => (
          <Button key={to} small onClick={() => setJump({ to, count: jump.count + 1 })}>
            {to === "end" ? "Bottom" : "Top"}
          </Button>
        ))}
        <DownloadLink run={run} part="logs/download" query={source && { source }}>
          Download
        </DownloadLink>
      </div>
      <LogFrame
        key={`${source}:${jump.count}`}
        run={run}
        source={source}
        from={jump.to}
        className={className}
      />
    </div>
  );
}
