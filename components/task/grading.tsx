import { listed } from "@/lib/boards/grading";
import type { Grading } from "@/lib/contracts/api/boards";
import { TERMS } from "../board/glossary";
import { Fact, Facts } from "../ui/facts";
import { Section } from "../ui/section";

const METHODS: Record<Grading["kind"], string> = {
  script:
    "The task’s own tests run after the agent has stopped, and give the score. Where they report each test, those count towards completion.",
  report:
    "The task’s own script runs after the agent has stopped, and writes a report that each metric is read from. A value that it lacks is no valid result, never a zero.",
  rubric:
    "The agent’s reproduce.sh runs in a fresh sandbox. A model then judges each requirement of a rubric that the agent never sees, and the score is the share met, by weight.",
  review:
    "Models review the agent’s paper, and can read its workspace but not change it. The score is the mean of their overall scores, from 0 to 10.",
};

const CODE_ONLY =
  "A model judges the agent’s code against each requirement of a rubric that the agent never sees, and the score is the share met, by weight. Nothing is run.";

export function HowGraded({ grading }: { grading: Grading }) {
  const { kind, judges, manuscriptReviewer, codeOnly, trustsLogs, inspects } = grading;
  return (
    <Section title="How it is graded">
      <Facts>
        <Fact name="Method">{codeOnly ? CODE_ONLY : METHODS[kind]}</Fact>
        {judges.length > 0 && (
          <Fact name={kind === "review" ? "Reviewers" : "Judge"}>
            {listed(judges)}. {TERMS.judged}
          </Fact>
        )}
        {manuscriptReviewer && (
          <Fact name="Manuscript">
            {manuscriptReviewer} also reviews the paper alone. That judgment is no part of the score.
          </Fact>
        )}
        {trustsLogs && <Fact name="Unaudited">{TERMS.unaudited}</Fact>}
        {inspects === "container" && (
          <Fact name="Sees">All the files of the agent’s container, and not only its workspace.</Fact>
        )}
      </Facts>
    </Section>
  );
}
