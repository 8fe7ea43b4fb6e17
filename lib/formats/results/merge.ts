import { exceedsRounding } from "@/lib/boards/claims";
import { recomputeClaim } from "@/lib/boards/from-results";
import { Refusal } from "@/lib/contracts/errors";
import type { ResultEntry, ResultRun } from "@/lib/contracts/results";
import { compareText } from "@/lib/scoring";
import { groupBy, laterDay, quoteNames } from "./figures";
import type { EntryPart } from "./input";
import { checkRunCount } from "./limits";

/** One entry for each name, in an order that does not depend on the order of the files. */
export function mergeParts(parts: EntryPart[], notices: string[]): ResultEntry[] {
  checkRunCount(parts.reduce((count, { entry }) => count + entry.runs.length, 0));
  const groups = [...groupBy(parts, ({ entry }) => entry.name)].sort(([a], [b]) => compareText(a, b));
  return groups.map(([name, group]) => {
    const entries = group.map(({ entry }) => entry);
    const runs = distinctRuns(group);
    const whole = entries.find(
      (entry) => entry.claims.length > 0 && new Set(entry.runs.map(keyOf)).size === runs.length,
    );
    // A total over some of an entry's runs cannot stand beside the figure for all of them.
    if (!whole) for (const part of group) notices.push(...disagreements(part));
    const budgets = new Set(entries.map(({ budget }) => JSON.stringify(budget)));
    if (budgets.size > 1)
      notices.push(`${quoteNames([name])} ran under different limits, so it shows no budget.`);
    return {
      name,
      model: new Set(entries.map(({ model }) => model)).size === 1 ? group[0].entry.model : null,
      people: group[0].entry.people,
      budget: budgets.size === 1 ? group[0].entry.budget : null,
      date: entries.map(({ date }) => date).reduce(laterDay),
      claims: whole?.claims ?? [],
      runs,
    };
  });
}

const keyOf = ({ task, run }: ResultRun) => JSON.stringify([task, run]);

function distinctRuns(parts: EntryPart[]): ResultRun[] {
  const seen = new Map<string, { path: string; run: ResultRun }>();
  for (const { path, entry } of parts) {
    for (const run of entry.runs) {
      const key = keyOf(run);
      const first = seen.get(key);
      if (first && !agree(first.run, run)) {
        const places = first.path === path ? `${path} gives` : `${first.path} and ${path} give`;
        throw new Refusal(
          "invalid",
          `${places} two different results for run ${quoteNames([run.run])} of ${quoteNames([entry.name])} on ${quoteNames([run.task])}. Leave out the one that is out of date.`,
        );
      }
      const known = { costUsd: first?.run.costUsd ?? run.costUsd, hours: first?.run.hours ?? run.hours };
      seen.set(key, { path, run: { ...first?.run, ...run, ...known } });
    }
  }
  return [...seen].sort(([a], [b]) => compareText(a, b)).map(([, { run }]) => run);
}

function agree(a: ResultRun, b: ResultRun): boolean {
  const values = (run: ResultRun) =>
    String(run.values.map(({ subtask, metric, value }) => JSON.stringify([subtask, metric, value])).sort());
  const fits = (x: number | null, y: number | null) => x === null || y === null || x === y;
  return (
    a.status === b.status && values(a) === values(b) && fits(a.costUsd, b.costUsd) && fits(a.hours, b.hours)
  );
}

function disagreements({ path, entry }: EntryPart): string[] {
  return entry.claims.flatMap(({ stat, score, precision }) => {
    const computed = recomputeClaim(stat, entry.runs);
    if (computed === null || !exceedsRounding(computed - score, precision)) return [];
    const [theirs, ours] = [score, computed].map((figure) => Number(figure.toPrecision(4)));
    return [
      `${path} states ${theirs} as the ${stat} of ${quoteNames([entry.name])}, but its runs give ${ours}.`,
    ];
  });
}
