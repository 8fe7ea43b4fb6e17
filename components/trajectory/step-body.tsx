import { Fragment } from "react";
import type { PartView, StepView } from "@/lib/contracts/api/trajectories";
import { inertText } from "../ui/inert-text";
import type { TrajectoryView } from "./address";
import { type Block, blocksOf } from "./blocks";
import { FoldedText } from "./folded-text";
import { Marked } from "./marked";

const CODE = "font-mono text-xs/5";
const LABEL = "text-xs/5 text-muted";
const ROWS = "grid grid-cols-1 gap-x-3 px-3 py-2 sm:grid-cols-[6rem_minmax(0,1fr)] sm:gap-y-1";

interface Props {
  view: TrajectoryView;
  step: StepView;
}

export function StepBody({ view, step }: Props) {
  const blocks = blocksOf(step.parts);
  if (blocks.length === 0) return <p className={LABEL}>It has no text.</p>;
  const anyLoose = blocks.some(({ part }) => part.kind === "result");
  return blocks.map((block) => (
    <BlockView key={block.part.part} view={view} step={step} block={block} anyLoose={anyLoose} />
  ));
}

function BlockView({ view, step, block, anyLoose }: Props & { block: Block; anyLoose: boolean }) {
  const { part, given, results } = block;
  const { q } = view.query;
  const text = (part: PartView, className: string) =>
    part.chars === 0 ? (
      <p className={`${LABEL} italic`}>empty</p>
    ) : (
      <FoldedText view={view} step={step.number} part={part} className={className} />
    );
  const result = (part: PartView) => (
    <div key={part.part} className={`${ROWS} bg-well`}>
      <p className={LABEL}>Result</p>
      {text(part, CODE)}
    </div>
  );

  switch (part.kind) {
    case "message":
    case "argument":
      return text(part, "max-w-4xl text-sm");
    case "reasoning":
      return (
        <div className="max-w-4xl border-l-2 border-line pl-3">
          <p className={LABEL}>Reasoning</p>
          {text(part, "text-sm text-muted")}
        </div>
      );
    case "result":
      return <div className="overflow-hidden rounded-md border border-line">{result(part)}</div>;
    case "call":
      return (
        <div className="divide-y divide-line overflow-hidden rounded-md border border-line">
          <div className={ROWS}>
            <p className={`${LABEL} max-sm:sr-only`}>Tool</p>
            <p className={`${CODE} overflow-hidden font-semibold wrap-anywhere`}>
              <Marked text={part.text} q={q} />
            </p>
            {given.map((argument) => (
              <Fragment key={argument.part}>
                <p className={`${CODE} truncate text-muted`}>{inertText(argument.name ?? "input")}</p>
                {text(argument, CODE)}
              </Fragment>
            ))}
          </div>
          {results.map(result)}
          {results.length === 0 && !anyLoose && (
            <p className={`${LABEL} bg-well px-3 py-1`}>No result recorded.</p>
          )}
        </div>
      );
    case "tools":
    case "extra": {
      const matches =
        q !== undefined && (part.excerpt !== null || part.text.toLowerCase().includes(q.toLowerCase()));
      return (
        <details open={matches}>
          <summary className={`${LABEL} w-fit py-0.5`}>
            {part.kind === "tools" ? "Tools offered" : "Other data"}
          </summary>
          {text(part, CODE)}
        </details>
      );
    }
  }
}
