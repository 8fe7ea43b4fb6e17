import { counted } from "@/lib/contracts/amounts";
import type { NodeView, RunRubric } from "@/lib/contracts/api/run-rubrics";
import type { Unit } from "@/lib/contracts/published";
import { Fact, Facts } from "../ui/facts";
import { inertText } from "../ui/inert-text";
import { GradeMark } from "./grade-mark";
import { LeafVerdict } from "./leaf-verdict";
import { ancestorsOf } from "./rows";
import { formatPart, formatRange } from "./wording";

interface Props {
  run: string;
  rubric: RunRubric;
  nodes: NodeView[];
  node: NodeView;
  unit: Unit;
}

export function NodePanel({ run, rubric, nodes, node, unit }: Props) {
  const { path, requirement, weight, share, leaf } = node;
  const above = new Set(ancestorsOf(path));
  const ancestors = nodes.filter((one) => above.has(one.path) && one.requirement);
  return (
    <section aria-label="Chosen requirement" className="card divide-y divide-line text-sm *:space-y-3 *:p-4">
      <div>
        <div className="flex items-center justify-between gap-3">
          <h3 className="font-semibold">
            <a href={`/runs/${run}/rubric?node=${path}`} className="quiet-link">
              Requirement {path}
            </a>
          </h3>
          {leaf ? (
            <GradeMark grade={leaf.grade} />
          ) : (
            <span className="font-semibold">{formatRange(node, unit)}</span>
          )}
        </div>
        {requirement && <p className="whitespace-pre-wrap wrap-anywhere">{inertText(requirement)}</p>}
        <Facts>
          {leaf ? (
            <Fact name="Category">{leaf.type}</Fact>
          ) : (
            <Fact name="Under it">{counted(node.leaves, "leaf", "leaves")}</Fact>
          )}
          <Fact name="Weight">
            {weight} among its siblings, and {formatPart(share)} of the score
          </Fact>
        </Facts>
        {ancestors.length > 0 && (
          <details>
            <summary className="text-muted">What it is a part of</summary>
            <ol className="mt-2 space-y-1.5">
              {ancestors.map((one) => (
                <li key={one.path} className="wrap-anywhere">
                  <span className="text-muted">{one.path}</span> {inertText(one.requirement!)}
                </li>
              ))}
            </ol>
          </details>
        )}
      </div>
      {leaf && <LeafVerdict run={run} path={path} rubric={rubric} />}
    </section>
  );
}
