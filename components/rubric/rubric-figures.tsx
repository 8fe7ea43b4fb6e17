import { counted, formatCount } from "@/lib/contracts/amounts";
import type { RunRubric } from "@/lib/contracts/api/run-rubrics";
import type { RunView } from "@/lib/contracts/api/runs";
import { JudgedMark } from "../board/grading-marks";
import { Figure, Figures } from "../ui/figures";
import { Notice } from "../ui/notice";
import { formatRange } from "./wording";

const metOf = ({ passed, total }: RunRubric["leaves"]) =>
  `${formatCount(passed)} of ${formatCount(total)} met`;

export function RubricFigures({
  run: { status, grading, unit },
  rubric,
}: {
  run: RunView;
  rubric: RunRubric;
}) {
  const { begun, leaves, types, judge, overridden, flags } = rubric;
  if (!begun) {
    const ended = ["failed", "cancelled", "disqualified"].includes(status);
    return <Notice>{ended ? "This run ended with nothing judged." : "No leaf has been judged yet."}</Notice>;
  }
  return (
    <>
      <div className="*:grid-cols-2">
        <Figures>
          <Figure name="By the rubric" note={metOf(leaves)}>
            {formatRange(rubric, unit)}
          </Figure>
          {types.length > 1 &&
            types.map(({ type, ...score }) => (
              <Figure key={type} name={type} note={metOf(score.leaves)}>
                {formatRange(score, unit)}
              </Figure>
            ))}
        </Figures>
      </div>
      <p className="text-sm text-muted">
        <JudgedMark judges={[judge.model]} /> Each leaf’s grade is the judgment of {judge.model}
        {overridden > 0 && `, but for ${counted(overridden, "leaf", "leaves")} that a maintainer graded`}. A
        node’s score is the weighted mean of its children’s
        {types.length > 1 && ", and a category’s is that of the tree with only its leaves"}.
      </p>
      {grading.incomplete && (
        <Notice title="Grading incomplete">
          The score is from {formatRange(rubric, unit)}, with {counted(leaves.ungraded, "leaf", "leaves")}{" "}
          still to be graded.{" "}
          {status === "infrastructure" &&
            "A maintainer can release the run to the judge again, or grade what is left."}
        </Notice>
      )}
      {(status === "disqualified" || status === "failed") && (
        <Notice alarm title="These grades do not count">
          The run {status === "failed" ? "failed" : "was disqualified"}, so it scores as one with no result.
        </Notice>
      )}
      {flags && flags.length > 0 && rubric.rulings.length === 0 && (
        <Notice>
          The monitor raised{" "}
          <a href="#monitor" className="link">
            {counted(flags.length, "flag")}
          </a>
          .
        </Notice>
      )}
    </>
  );
}
