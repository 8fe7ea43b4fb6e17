"use client";

import { useState } from "react";
import { Button } from "../ui/button";

export function SaveButton(text: { title: string; caption: string }) {
  const [problem, setProblem] = useState<string | null>(null);

  async function save(figure: HTMLElement) {
    const { saveFigure } = await import("./saving/save-figure");
    setProblem(saveFigure(figure, text) ? null : "The chart is still loading. Try again in a moment.");
  }

  return (
    <span className="flex items-center gap-3 max-sm:flex-row-reverse text-xs noscript:hidden">
      <span role="status">{problem}</span>
      <Button
        small
        onClick={({ currentTarget }) =>
          void save(currentTarget.closest("figure")!).catch(() =>
            setProblem("It could not be saved. Reload the page and try again."),
          )
        }
      >
        Save as SVG
      </Button>
    </span>
  );
}
