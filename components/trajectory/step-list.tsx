import { Fragment } from "react";
import { counted, formatCount } from "@/lib/contracts/amounts";
import type { Account, StepPage, TrajectoryPageQuery } from "@/lib/contracts/api/trajectories";
import { Link } from "../ui/link";
import { Empty, Notice } from "../ui/notice";
import {
  trajectoryAddress,
  filtersOf,
  isFiltered,
  PAGE_STEPS,
  stepQueryOf,
  type TrajectoryView,
} from "./address";
import { Follow, Reveal } from "./follow";
import { neighboursOf } from "./paging";
import { StepCard } from "./step-card";

interface Props {
  view: TrajectoryView;
  account: Account;
  page: StepPage;
  /** More steps may come. */
  live: boolean;
}

export function StepList({ view, account, page, live }: Props) {
  const { steps, next } = page;
  const { q, step, at, conversation } = view.query;
  const { earlier, later } = neighboursOf(stepQueryOf(view, account.steps), page, account.steps);
  const to = (place: TrajectoryPageQuery | null, label: string) =>
    place && (
      <Link
        href={trajectoryAddress(view, { ...filtersOf(view), ...place }) + (place.at ? "#end" : "")}
        className="button button-small"
      >
        {label}
      </Link>
    );
  const pages = (label: string) => (
    <nav aria-label={label} className="flex flex-wrap gap-2 empty:hidden">
      {to(earlier && {}, "First")}
      {to(earlier, "Earlier")}
      {to(later, "Later")}
      {to(later || (live && !q && at !== "end") ? { at: "end" } : null, live && !q ? "Follow" : "Last")}
    </nav>
  );
  const range =
    steps.length > 0 && `${formatCount(steps[0]!.number)} to ${formatCount(steps.at(-1)!.number)}`;
  const within = conversation ? ` in conversation ${formatCount(conversation)}` : "";
  const unfinished = next !== null && steps.length < PAGE_STEPS;

  return (
    <section aria-label="Trajectory" className="space-y-3">
      {step !== undefined && step > account.steps && (
        <Notice>
          There is no step {formatCount(step)}
          {live && " yet"}.
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <p className="mr-auto text-sm text-muted">
          {range &&
            (isFiltered(view)
              ? `${counted(steps.length, q ? "matching step" : "step")}${within}${earlier || later ? " on this page" : ""}`
              : `Steps ${range} of ${formatCount(account.steps)}`)}
        </p>
        {account.steps > PAGE_STEPS && <GoToStep view={view} />}
        {pages("Pages")}
      </div>
      {steps.map((one, index) => (
        <Fragment key={`${account.account} ${one.number}`}>
          {account.kind === "gateway" && one.attempt !== (steps[index - 1]?.attempt ?? 1) && (
            <h2 className="pt-2 text-sm font-semibold">Attempt {one.attempt}</h2>
          )}
          <StepCard view={view} step={one} mixed={account.conversations > 1} />
        </Fragment>
      ))}
      {steps.length === 0 && !unfinished && (
        <Empty>
          {isFiltered(view)
            ? `No ${earlier || later ? "other " : ""}step${within} matches.`
            : "There are no steps here."}
        </Empty>
      )}
      {unfinished && (
        <Notice>
          The search has come as far as step {formatCount(next)}. Press{" "}
          {earlier?.before === next ? "Earlier" : "Later"} to go on.
        </Notice>
      )}
      {steps.length > 5 && pages("Pages, at the end")}
      {live && !q && !later && (
        <Follow size={steps.reduce((sum, { parts }) => sum + parts.length, account.steps)} />
      )}
      <Reveal id={step ? `step-${step}` : at} />
      <div id="end" />
    </section>
  );
}

function GoToStep({ view }: { view: TrajectoryView }) {
  return (
    <form action={`/runs/${view.run}/trajectory`} className="flex gap-2">
      <input type="hidden" name="account" value={view.query.account} />
      <input
        type="number"
        name="step"
        min={1}
        required
        aria-label="Step number"
        placeholder="Step"
        className="control control-small w-24"
      />
      <button type="submit" className="button button-small">
        Go
      </button>
    </form>
  );
}
