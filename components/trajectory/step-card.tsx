import { counted, formatCount } from "@/lib/contracts/amounts";
import type { StepView } from "@/lib/contracts/api/trajectories";
import { formatCost } from "../run/amounts";
import { Badge } from "../ui/badge";
import { formatDuration } from "../ui/format";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Time } from "../ui/time";
import { trajectoryAddress, stepAddress, type TrajectoryView } from "./address";
import { StepBody } from "./step-body";
import { LINKS, STEP_MEANINGS, SOURCES } from "./wording";

interface Props {
  view: TrajectoryView;
  step: StepView;
  /** Whether there are other conversations to tell it from. */
  mixed: boolean;
}

export function StepCard({ view, step, mixed }: Props) {
  const { number, source, conversation } = step;
  const chosen = number === view.query.step;
  const edge = source === "agent" ? "border-l-accent" : "border-l-edge";
  return (
    <article
      id={`step-${number}`}
      aria-label={`Step ${number}`}
      aria-current={chosen || undefined}
      className={`card space-y-2 border-l-3 px-3 py-2.5 sm:px-4 ${edge} ${chosen ? "ring-2 ring-accent" : ""}`}
    >
      <div className="flex flex-wrap items-baseline justify-between gap-x-6 gap-y-1 border-b border-line pb-2">
        <div className="flex min-w-0 flex-wrap items-baseline gap-x-3 gap-y-1 text-sm">
          <Link href={stepAddress(view, number)} className="link">
            Step {formatCount(number)}
          </Link>
          <span className="font-semibold">{SOURCES[source]}</span>
          {mixed && (
            <Link
              href={trajectoryAddress(view, { conversation })}
              className="quiet-link text-xs/6 text-muted"
            >
              Conversation {formatCount(conversation)}
            </Link>
          )}
          {step.copied && <Badge means={STEP_MEANINGS.copied}>Copied history</Badge>}
          {step.stopReason === null && <Badge means={STEP_MEANINGS.cutOff}>Cut off</Badge>}
          {step.estimated && <Badge means={STEP_MEANINGS.estimated}>Cost estimated</Badge>}
        </div>
        <Measures step={step} />
      </div>
      <Remarks view={view} step={step} />
      <StepBody view={view} step={step} />
    </article>
  );
}

function Measures({ step }: { step: StepView }) {
  const {
    model,
    promptTokens,
    cachedTokens,
    completionTokens,
    reasoningTokens,
    costNanoUsd,
    durationMs,
    at,
  } = step;
  const tokens = (count: number | undefined, way: string, share: number | undefined, what: string) =>
    count !== undefined && (
      <span>
        {formatCount(count)} {way}
        {share ? ` (${formatCount(share)} ${what})` : ""}
      </span>
    );
  return (
    <p className="flex min-w-0 flex-wrap gap-x-3 text-xs text-muted">
      {model && <code className="max-w-64 truncate text-xs">{inertText(model)}</code>}
      {tokens(promptTokens, "in", cachedTokens, "cached")}
      {tokens(completionTokens, "out", reasoningTokens, "reasoning")}
      {costNanoUsd !== undefined && <span>{formatCost(costNanoUsd)}</span>}
      {durationMs !== undefined && <span>{formatDuration(durationMs)}</span>}
      {at &&
        (/(Z|[+-]\d\d:\d\d)$/.test(at) ? (
          <Time at={at} seconds />
        ) : (
          <span>{at.slice(0, 19).replace("T", " ")}</span>
        ))}
    </p>
  );
}

function Remarks({ view, step }: Omit<Props, "mixed">) {
  const { link, omitted, shortened, changedLines, inserted } = step;
  const remarks = [
    omitted !== undefined &&
      `It goes on after an interruption, from ${counted(omitted, "message")} not repeated here.`,
    shortened &&
      `The agent shortened its context from ${formatCount(shortened.from)} messages to ${formatCount(shortened.to)}.`,
    changedLines && "The system prompt changed. These are its new lines.",
    inserted && "The agent put this into its history, ahead of earlier replies.",
  ].filter(Boolean);
  if (!link && remarks.length === 0) return null;
  return (
    <p className="w-fit rounded bg-tint px-2 py-1 text-xs">
      {link && (
        <>
          {LINKS[link.kind]}{" "}
          <Link href={stepAddress(view, link.step)} className="link">
            step {formatCount(link.step)}
          </Link>
          .{" "}
        </>
      )}
      {remarks.join(" ")}
    </p>
  );
}
