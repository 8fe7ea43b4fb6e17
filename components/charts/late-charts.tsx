"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import type { Differences } from "./difference-bars";
import type { Plot } from "./plot";
import type { Runs } from "./run-scatter";

const loading = () => (
  <p className="m-auto px-4 text-center text-sm text-muted">
    <span className="noscript:hidden">Drawing the chart.</span>
    <noscript>The chart needs scripts.</noscript> The table below holds the same figures.
  </p>
);

const ScorePlot = dynamic(() => import("./score-plot").then((module) => module.ScorePlot), {
  ssr: false,
  loading,
});
const RunScatter = dynamic(() => import("./run-scatter").then((module) => module.RunScatter), {
  ssr: false,
  loading,
});
const DifferenceBars = dynamic(() => import("./difference-bars").then((module) => module.DifferenceBars), {
  ssr: false,
  loading,
});

/** Holds a chart's place, so that nothing moves when Recharts arrives. */
function Place({ height, children }: { height: number; children: ReactNode }) {
  return (
    <div className="flex flex-col p-3 noscript:h-auto! sm:p-4" style={{ height }}>
      {children}
    </div>
  );
}

export function PlotChart(plot: Plot) {
  return (
    <Place height={440}>
      <ScorePlot {...plot} />
    </Place>
  );
}

export function RunChart(runs: Runs) {
  return (
    <Place height={runs.tasks.length * (runs.series.length * 13 + 22) + 80}>
      <RunScatter {...runs} />
    </Place>
  );
}

export function DifferenceChart(differences: Differences) {
  return (
    <Place height={differences.tasks.length * 20 + 84}>
      <DifferenceBars {...differences} />
    </Place>
  );
}
