import type { StepQuery, TrajectoryPageQuery } from "@/lib/contracts/api/trajectories";

export const PAGE_STEPS = 50;

/** What the page shows. Its account is always named, so that an address keeps its meaning when another arrives. */
export interface View {
  run: string;
  query: TrajectoryPageQuery & { account: string };
}

export const filtersOf = ({ query: { q, source, tool, conversation } }: View) => ({
  q,
  source,
  tool,
  conversation,
});

export const isFiltered = (view: View) => Object.values(filtersOf(view)).some((value) => value !== undefined);

function searchOf({ query: { account } }: View, query: TrajectoryPageQuery): string {
  const given = Object.entries({ account, ...query }).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** Nothing of the present view is kept but its account. */
export const addressOf = (view: View, query: TrajectoryPageQuery = {}) =>
  `/runs/${view.run}/trajectory?${searchOf(view, query)}`;

export const stepAddress = (view: View, step: number) => `${addressOf(view, { step })}#step-${step}`;

export const apiAddress = (view: View, path: string, query: TrajectoryPageQuery = {}) =>
  `/api/v1/runs/${view.run}/trajectory/${path}?${searchOf(view, query)}`;

/** A step opens among its neighbours, on the page that paging from the start would reach. */
export function stepQueryOf(view: View, steps: number): StepQuery {
  const { account, step, at, after, before } = view.query;
  const asked = { account, ...filtersOf(view), limit: PAGE_STEPS };
  if (at === "end") return { ...asked, before: steps + 1 };
  if (!step) return { ...asked, after, before };
  const index = Math.max(0, Math.min(step, steps) - 1);
  return { ...asked, after: isFiltered(view) ? index : index - (index % PAGE_STEPS) };
}
