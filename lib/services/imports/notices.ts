import type { ImportRequest } from "@/lib/contracts/api/imports";
import { quoteAll } from "@/lib/formats/wording";
import type { PlannedEntry } from "./plan";
import type { ImportTarget } from "./target";

/** A run that is stopped at its limit ends a little past it. */
const OVERRUN = 1.05;

/** Where an entry will stand otherwise than whoever imports it may expect. */
export function describeEntries(
  request: ImportRequest,
  { benchmark, track }: ImportTarget,
  entries: PlannedEntry[],
  heldNames: ReadonlySet<string>,
) {
  const about = (which: (entry: PlannedEntry) => unknown, sentence: (names: string) => string) => {
    const names = entries.filter(which).map(({ given }) => given.name);
    return names.length > 0 ? [sentence(quoteAll(names))] : [];
  };
  const exceeds = ({ outside }: PlannedEntry) =>
    (["hours", "usd"] as const).some(
      (limit) => (outside.budget?.[limit] ?? 0) > (track?.budget[limit] ?? Infinity),
    );
  const overspent = ({ added }: PlannedEntry) =>
    added.some(
      ({ hours, costUsd }) =>
        (hours ?? 0) > (track?.budget.hours ?? Infinity) * OVERRUN ||
        (costUsd ?? 0) > (track?.budget.usd ?? Infinity) * OVERRUN,
    );
  const limited = benchmark.tracks.some(({ budget }) => budget.hours !== null);
  const tracks = quoteAll(benchmark.tracks.map(({ slug }) => slug));
  return [
    ...about(
      ({ visibility, stored }) => visibility === "private" && !request.private && !stored?.embargoUntil,
      (names) => `Still private, until your lab publishes it on the entry's page: ${names}.`,
    ),
    ...about(
      ({ stored }) => stored?.embargoUntil,
      (names) => `Under embargo, and public with all its runs when that ends: ${names}.`,
    ),
    ...about(
      ({ visibility }) => visibility === "public" && request.private,
      (names) => `Public already, which cannot be undone: ${names}.`,
    ),
    ...about(
      ({ outside }) => outside.people?.vouched === false,
      (names) => `Listed as people, and drawn as a line only if a maintainer imports them: ${names}.`,
    ),
    ...about(
      ({ outside }) => request.source !== undefined && outside.source?.url !== request.source,
      (names) => `The source given earlier is kept for ${names}.`,
    ),
    ...about(exceeds, (names) => `The budget of ${names} is above that of the track ${track?.name}.`),
    ...about(
      (entry) => overspent(entry) && !exceeds(entry),
      (names) => `Some runs of ${names} took more time or money than the track ${track?.name} allows.`,
    ),
    ...about(
      ({ stored, given }) => !stored && heldNames.has(given.name),
      (names) =>
        `Your lab already has ${names} here with another track or model. This makes a separate entry, and the earlier one stays.`,
    ),
    ...about(
      ({ stored }) => !stored && !track && limited,
      (names) => `On no track, so shown only among all tracks: ${names}. The board has ${tracks}.`,
    ),
  ];
}
