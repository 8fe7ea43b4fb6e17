import type { TaskSpec } from "@/lib/contracts/task";
import { SourceLink } from "../board/source-link";
import { Fact } from "../ui/facts";

const NOT_STATED = <span className="text-muted">Not stated</span>;

export function OriginFacts({ spec: { paper, license } }: { spec: Pick<TaskSpec, "paper" | "license"> }) {
  return (
    <>
      <Fact name="Source paper">
        {paper ? <SourceLink label={paper.title} url={paper.url} /> : NOT_STATED}
      </Fact>
      {paper && <Fact name="Its date">{paper.date ? <time>{paper.date}</time> : NOT_STATED}</Fact>}
      <Fact name="Licence">{license ?? NOT_STATED}</Fact>
    </>
  );
}
