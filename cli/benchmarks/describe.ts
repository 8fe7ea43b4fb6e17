import type { Pushed } from "@/lib/client/push";
import { formatCount } from "@/lib/contracts/amounts";

const CHANGES = { added: "new", hosted: "now runnable", changed: "changed", unchanged: "unchanged" };
const MOST_LISTED = 20;

function headline({ benchmark: { name, edition, created }, changed, dryRun }: Pushed): string {
  const which = `${name}, edition ${edition}`;
  if (!changed) return `Nothing to change: the portal already holds ${which}.`;
  if (dryRun) return `Would ${created ? "create" : "push"} ${which}. Nothing was stored.`;
  return `${created ? "Created" : "Pushed"} ${which}.`;
}

function taskCounts({ tasks, removed }: Pushed): string {
  const counts = Object.entries(CHANGES).map(
    ([kind, words]) => [tasks.filter(({ change }) => change === kind).length, words] as const,
  );
  return [...counts, [removed.length, "removed"] as const]
    .filter(([count]) => count > 0)
    .map(([count, words]) => `${formatCount(count)} ${words}`)
    .join(", ");
}

function affectedLines({ affected, dryRun }: Pushed): string[] {
  if (affected.length === 0) return [];
  const shown = (score: number | null) => score?.toFixed(3) ?? "unranked";
  const more = affected.length - MOST_LISTED;
  return [
    dryRun
      ? "These entries would lose runs or change, so it needs --propose or --force:"
      : "These entries lost runs or changed:",
    ...affected
      .slice(0, MOST_LISTED)
      .map(({ entry, before, after }) => `  ${entry}: ${shown(before)} → ${shown(after)}`),
    ...(more > 0 ? [`  and ${formatCount(more)} more`] : []),
  ];
}

export function describePush(pushed: Pushed, url: string): string[] {
  const { benchmark, tracks, judging, dryRun, missing, uploaded } = pushed;
  const sent = dryRun ? `${missing.length} to upload` : `${uploaded.length} uploaded`;
  return [
    headline(pushed),
    `Tasks   ${taskCounts(pushed)}; ${sent}`,
    `Tracks  ${tracks.map(({ slug }) => slug).join(", ")}`,
    ...(judging ? [`Judges  ${judging.models.join(", ")}, paid with the keys of ${judging.lab.name}`] : []),
    `Board   ${url}/benchmarks/${benchmark.slug}`,
    ...affectedLines(pushed),
  ];
}
