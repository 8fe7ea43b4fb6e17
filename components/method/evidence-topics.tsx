import { checkClaims } from "@/lib/boards/claims";
import { formatDifference, formatScore, formatUsd } from "@/lib/boards/format";
import { paretoFront } from "@/lib/boards/pareto";
import { mean } from "@/lib/scoring";
import { PROVENANCE_WORDS } from "../board/provenances";
import { Fact, Facts } from "../ui/facts";
import { Snippet } from "../ui/snippet";
import { AGENTS, CLAIM, exampleBoard } from "./example";
import { WorkedTable, Worked, type MethodTopic } from "./topic";

function Provenance() {
  return (
    <>
      <p>
        Every row says how its figures got here. That tells you who reported a result, not that it was
        honestly earned.
      </p>
      <Facts>
        {Object.values(PROVENANCE_WORDS).map(({ name, means }) => (
          <Fact key={name} name={name}>
            {means}
          </Fact>
        ))}
      </Facts>
    </>
  );
}

function Reported() {
  const { first } = exampleBoard("mean");
  const claim = checkClaims(
    { claims: [CLAIM], reported: null },
    { aggregates: null, tasks: first.tasks },
  )[0]!;
  return (
    <>
      <p>
        Where a paper publishes its runs, its row is computed from them like any other. Where it gives only
        aggregates, no runs are invented: the row ranks under the statistics that the paper gives, and under
        no other. A stated total is a <em>claim</em>. If the results under it give something else, by more
        than rounding, the board ranks by what they give and shows both.
      </p>
      <Worked>
        <p>
          Suppose that {first.entry}’s authors state a mean of {formatScore(claim.claimed)}. Its runs give{" "}
          <strong>{formatScore(claim.computed)}</strong>, so that is its score, and its row shows the claim
          with a difference of {formatDifference(claim.difference)}.
        </p>
      </Worked>
    </>
  );
}

function Humans() {
  const { first } = exampleBoard("best@3");
  const some = first.tasks.slice(3, 5);
  return (
    <>
      <p>
        A human result can come from people who tried the tasks against the clock, from a publication, or from
        a bar that someone set. Each states its source, how many people and hours it took where that is known,
        and which tasks it covers. It is drawn on a chart only if it was measured the same way, on the same
        tasks, under the same statistic. Otherwise it is set apart, with the reason. A solution written for a
        benchmark is a <em>reference solution</em>, and is never called a human result.
      </p>
      <Worked>
        <p>
          Suppose that people tried only {some.map(({ task }) => task).join(" and ")}, with three attempts at
          each. Their best must be set against {first.entry}’s{" "}
          <strong>{formatScore(mean(some.map(({ score }) => score!)))}</strong> on those tasks, not against
          its {formatScore(first.score)} on all of them.
        </p>
      </Worked>
    </>
  );
}

function Pareto() {
  const points = exampleBoard("best@3").rows.map(({ entry, score }, index) => ({
    entry,
    score: score!,
    cost: AGENTS[index]!.usd,
  }));
  const front = paretoFront(points);
  return (
    <>
      <p>
        An entry is on the front if no other scores more for the same cost, or as much for less. The cost is
        what one run spent on average, not its budget. An entry whose cost is unknown is listed apart, and
        never drawn at $0. The front goes by the scores alone, so check the intervals before you trust a small
        step in it.
      </p>
      <Worked>
        <WorkedTable
          label="Cost against score"
          heads={["Entry", "Cost of a run", "Best@3", "On the front"]}
          rows={points.map((point) => [
            point.entry,
            formatUsd(point.cost),
            formatScore(point.score),
            front.includes(point) ? "yes" : "no",
          ])}
        />
      </Worked>
    </>
  );
}

function Recompute() {
  return (
    <>
      <p>
        The command line holds the same scoring code and needs no server. Give it a table with the columns{" "}
        <code>entry</code>, <code>task</code>, <code>run</code> and <code>score</code> to get these statistics
        for your own results.
      </p>
      <Snippet label="Score your own runs">assay score runs.csv --stat best@3 --interval expanded</Snippet>
      <p>
        A board’s snapshot downloads with its raw results and settings. This recomputes it offline, and fails
        if a figure does not follow from them.
      </p>
      <Snippet label="Check a snapshot">assay verify snapshot.json</Snippet>
    </>
  );
}

export const EVIDENCE: MethodTopic[] = [
  { id: "provenance", title: "Provenance", Body: Provenance },
  { id: "reported", title: "Reported rows and claims", Body: Reported },
  { id: "human-baselines", title: "Human baselines", Body: Humans },
  { id: "pareto-front", title: "The Pareto front", Body: Pareto },
  { id: "recompute", title: "Recompute it yourself", Body: Recompute },
];
