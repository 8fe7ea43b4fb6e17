import { isDeepStrictEqual } from "node:util";
import { formatBudget } from "@/lib/boards/format";
import { formatQuota, type Admission } from "@/lib/contracts/admission";
import { counted } from "@/lib/contracts/amounts";
import { formatZonedTime } from "@/lib/contracts/format-time";
import { describeTrack, type Track } from "../benchmarks/load";

const AND = new Intl.ListFormat("en");

const SETTINGS: Record<string, (rules: Admission) => string | null> = {
  "the opening time": ({ opensAt }) => opensAt && formatZonedTime(opensAt),
  "the closing time": ({ closesAt }) => closesAt && formatZonedTime(closesAt),
  "each lab's quota": ({ submissionsPerLab, periodDays }) =>
    submissionsPerLab === null ? null : formatQuota(submissionsPerLab, periodDays),
  "each lab's limit": ({ entriesPerLab }) =>
    entriesPerLab === null ? null : counted(entriesPerLab, "entry", "entries"),
};

export function describeRuleChange({ before, after }: Record<string, unknown>): string {
  const changes = Object.entries(SETTINGS).flatMap(([name, read]) => {
    const [was, is] = [read(before as Admission), read(after as Admission)];
    if (was === is) return [];
    if (is === null) return `lifted ${name} of ${was}`;
    return was === null ? `set ${name} to ${is}` : `changed ${name} from ${was} to ${is}`;
  });
  return AND.format(changes);
}

/** Takes a track as the log holds it. */
export const trackBudget = (track: unknown) =>
  formatBudget(describeTrack(track as Track).budget) ?? "budget unknown";

export function describeTrackChange({ track, before, after }: Record<string, unknown>): string {
  const [was, is] = [before as Track, after as Track];
  const slug = String(track);
  const changes = [
    was.name !== is.name && `renamed the track “${slug}” from “${was.name}” to “${is.name}”`,
    !isDeepStrictEqual({ ...was, name: is.name }, is) &&
      `changed the limits of the unused track “${slug}” (now ${trackBudget(is)})`,
  ];
  return AND.format(changes.filter((change) => change !== false));
}
