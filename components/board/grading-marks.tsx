import { describeSubstitutes, judgeNames, type RowGrading } from "@/lib/boards/grading";
import { Badge } from "../ui/badge";
import { TERMS } from "./glossary";

export function GradingMarks({ judges, unaudited, substitutes }: RowGrading) {
  return (
    <>
      {judges && (
        <>
          {" "}
          <JudgedMark judges={judges} />
        </>
      )}
      {unaudited && (
        <>
          {" "}
          <UnauditedMark />
        </>
      )}
      {substitutes.length > 0 && (
        <>
          {" "}
          <Badge
            means={`Its runner used ${describeSubstitutes(substitutes)}, so some runs did not have the environment that their task names.`}
          >
            substitute image
          </Badge>
        </>
      )}{" "}
    </>
  );
}

export function JudgedMark({ judges }: { judges: readonly string[] }) {
  return <Badge means={`Judged by ${judgeNames(judges)}. ${TERMS.judged}`}>model-judged</Badge>;
}

export function UnauditedMark() {
  return (
    <Badge alarm means={TERMS.unaudited}>
      unaudited
    </Badge>
  );
}
