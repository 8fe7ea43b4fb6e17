/** Where a run is, as an opened run gives it. */
export interface Placed {
  benchmark: { slug: string };
  entry: { id: string };
  task: { slug: string };
}

/** What the audit log keeps of each act on a run, so that a board's page can find those that changed it. */
export const placeOf = ({ benchmark, entry, task }: Placed) => ({
  benchmark: benchmark.slug,
  entry: entry.id,
  task: task.slug,
});
