import type { ImportRequest } from "@/lib/contracts/api/imports";
import { quoteAll } from "@/lib/formats/wording";
import type { PlannedEntry } from "./plan";
import type { Target } from "./target";

/** Where an entry will stand otherwise than whoever imports it may expect. */
export function describeEntries(
  request: ImportRequest,
  { benchmark, track }: Target,
  entries: PlannedEntry[],
) {
  const about = (which: (entry: PlannedEntry) => unknown, sentence: (names: string) => string) => {
    const names = entries.filter(which).map(({ given }) => given.name);
    return names.length > 0 ? [sentence(quoteAll(names))] : [];
  };
  const exceeds = ({ outside }: PlannedEntry) =>
    (["hours", "usd"] as const).some(
      (limit) => (outside.budget?.[limit] ?? 0) > (track?.budget[limit] ?? Infinity),
    );
  const limited = benchmark.tracks.filter(({ budget }) => budget.hours !== null).map(({ slug }) => slug);
  return [
    ...about(
      ({ visibility }) => visibility === "private" && !request.private,
      (names) => `Still private, until your lab publishes it on the entry's page: ${names}.`,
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
      ({ stored }) => !stored && !track && limited.length > 0,
      (names) => `On no track, so shown only among all tracks: ${names}. The board has ${quoteAll(limited)}.`,
    ),
  ];
}
