import { describeAdmission } from "@/lib/contracts/admission";
import type { StandingRules } from "@/lib/contracts/api/rules";

function sentencesOf(rules: StandingRules): string[] {
  const closed = rules.tracks.filter((track) => track.closed).map(({ name }) => name);
  const tracks =
    closed.length > 0 ? [`Closed ${closed.length > 1 ? "tracks" : "track"}: ${closed.join(", ")}.`] : [];
  return [...describeAdmission(rules), ...tracks];
}

export function RulesLine({ rules, more = [] }: { rules: StandingRules; more?: string[] }) {
  const sentences = sentencesOf(rules);
  if (sentences.length === 0) return null;
  return (
    <p className="max-w-4xl text-[0.8125rem] text-muted sm:text-sm">{[...sentences, ...more].join(" ")}</p>
  );
}
