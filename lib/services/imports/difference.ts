import { Refusal } from "@/lib/contracts/errors";
import { quote } from "@/lib/formats/wording";
import { own } from "@/lib/scoring";
import { nameFittedRun, runIdentity, type FittedEntry, type FittedRun } from "./fit";
import type { StoredEntry } from "./stored";

/** The runs that the entry does not have yet. One that it has with other values is refused. */
export function newRunsOf(given: FittedEntry, stored: StoredEntry | undefined): FittedRun[] {
  const earlier = new Map(stored?.runs.map((run) => [runIdentity(run), run]));
  return given.runs.filter((run) => {
    const before = earlier.get(runIdentity(run));
    const change = before && firstChange(before, run);
    if (!change) return !before;
    throw new Refusal(
      "conflict",
      `${nameFittedRun(given, run)} was imported before: its ${change.what} was ${change.was ?? "absent"}, and here it is ${change.is ?? "absent"}. Results are never replaced. Give a new run a name of its own, or import it under another entry's name.`,
    );
  });
}

function firstChange(before: FittedRun, now: FittedRun) {
  const change = (what: string, read: (run: FittedRun) => string | number | null | undefined) =>
    read(before) === read(now) ? null : { what, was: read(before), is: read(now) };
  for (const { results } of [before, now]) {
    for (const [subtask, values] of Object.entries(results)) {
      for (const metric of Object.keys(values)) {
        const found = change(metric, (run) => own(own(run.results, subtask), metric));
        if (found) return { ...found, what: `value for ${quote(metric)}` };
      }
    }
  }
  return (
    change("status", (run) => run.status) ??
    change("cost", (run) => run.costUsd) ??
    change("time in hours", (run) => run.hours)
  );
}
