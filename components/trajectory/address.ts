import type { StepQuery, TrajectoryPageQuery } from "@/lib/contracts/api/trajectories";

export const PAGE_STEPS = 50;

/** What the page shows. Its account is always named, so that an address keeps its meaning when another arrives. */
export interface TrajectoryView {
  run: string;
  query: TrajectoryPageQuery & { account: string };
}

export const filtersOf = ({ query: { q, source, tool, conversation } }: TrajectoryView) => ({
  q,
  source,
  tool,
  conversation,
});

export const isFiltered = (view: TrajectoryView) =>
  Object.values(filtersOf(view)).some((value) => value !== undefined);

function searchOf({ query: { account } }: TrajectoryView, query: TrajectoryPageQuery): string {
  const given = Object.entries({ account, ...query }).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** Nothing of the present view is kept but its account. */
export const trajectoryAddress = (view: TrajectoryView, query: TrajectoryPageQuery = {}) =>
  `/runs/${view.run}/trajectory?${searchOf(view, query)}`;

export const stepAddress = (view: TrajectoryView, step: number) =>
  `${trajectoryAddress(view, { step })}#step-${step}`;

export const apiAddress = (view: TrajectoryView, path: string, query: TrajectoryPageQuery = {}) =>
  `/api/v1/runs/${view.run}/trajectory/${path}?${searchOf(view, query)}`;

/** A step opens among its neighbours, on the page that paging from the start would reach. */
export function stepQueryOf(view: TrajectoryView, steps: number): StepQuery {
  const { account, step, at, after, before } = view.query;
  const asked = { account, ...filtersOf(view), limit: PAGE_STEPS };
  if (at === "end") return { ...asked, before: steps + 1 };
  if (!step) return { ...asked, after, before };
  const index = Math.max(0, Math.min(step, steps) - 1);
  return { ...asked, after: isFiltered(view) ? index : index - (index % PAGE_STEPS) };
}
