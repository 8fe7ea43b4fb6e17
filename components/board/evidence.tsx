import { formatHours } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import type { Board } from "@/lib/contracts/api/boards";
import type { Source } from "@/lib/contracts/published";
import { Fact, Facts } from "../ui/facts";
import { Term } from "../ui/term";
import { LINES } from "./glossary";
import { SourceWithNote } from "./source-link";

type Line = Board["baselines"][number];

const KINDS: Record<Line["kind"], string> = {
  baseline: "The method handed to the agent",
  "reference-solution": "A solution written for the tasks, and no human result",
  "published-result": "A paper’s result",
  "timed-attempts": "Timed attempts by people",
  threshold: "A threshold",
};

const NOT_STATED = <span className="text-muted">Not stated</span>;

export function SourcesOfLine(
  props: Pick<Line, "kind" | "human" | "n" | "hours" | "sources"> & { scope: string },
) {
  const { kind, human, n, hours, sources, scope } = props;
  return (
    <Facts>
      <Fact name="Kind">
        <Term means={LINES[kind]}>{KINDS[kind]}</Term>
      </Fact>
      <Fact name="Covers">{scope}</Fact>
      {human && <Fact name={kind === "timed-attempts" ? "People" : "Sample"}>{n ?? NOT_STATED}</Fact>}
      {human && <Fact name="Time">{hours === null ? NOT_STATED : formatHours(hours)}</Fact>}
      <Fact name="Source">
        <LineSources sources={sources} />
      </Fact>
    </Facts>
  );
}

function LineSources({ sources }: { sources: Source[] }) {
  if (sources.length < 2) return sources[0] ? <SourceWithNote source={sources[0]} /> : NOT_STATED;
  return (
    <details>
      <summary>{counted(sources.length, "source")}, task by task</summary>
      <ul className="mt-2 space-y-2">
        {sources.map((source, index) => (
          <li key={index}>
            <SourceWithNote source={source} />
          </li>
        ))}
      </ul>
    </details>
  );
}
