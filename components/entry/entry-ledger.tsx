import { counted, formatCount } from "@/lib/contracts/amounts";
import type { EntryView } from "@/lib/contracts/api/boards";
import type { Ledger } from "@/lib/contracts/api/ledger";
import { TERMS } from "../board/glossary";
import { WithdrawalNote } from "../board/withdrawn-entries";
import { Fact, Facts } from "../ui/facts";
import { Figure, Figures } from "../ui/figures";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Term } from "../ui/term";

const FATES: Record<keyof Ledger["runs"], string> = {
  graded: "graded",
  failed: "failed, and counted as missing",
  disqualified: "disqualified, and counted as missing",
  underWay: "not counted until their submission ends",
  held: "left out after the portal’s own faults",
  cancelled: "cancelled at no cost, with no result",
  superseded: "on a task or a version that the board no longer has",
};

const HELD_ELSEWHERE = "left out, as its lab puts them down to faults of infrastructure";

const SMOKE_RUNS =
  "Single runs of this agent on the first task. Its lab saw their scores, and they never count.";

export function EntryLedger({ entry: { ledger, row } }: { entry: EntryView }) {
  if (!ledger) return null;
  const ranHere = row.provenance === "runner";
  const fates = (Object.keys(FATES) as (keyof typeof FATES)[]).filter((fate) => ledger.runs[fate] > 0);
  return (
    <Section
      id="ledger"
      title="Ledger"
      about={
        ranHere
          ? "How many tries stand behind these figures. Each run is registered before it starts, and none can be deleted."
          : "These runs were made elsewhere, so the portal cannot know of any that its lab left out."
      }
    >
      <div className="card space-y-4 p-4 sm:px-6 sm:py-5">
        <Figures>
          <Figure name={ranHere ? <Term means={TERMS.registered}>Registered runs</Term> : "Imported runs"}>
            {formatCount(ledger.registered)}
          </Figure>
          {ranHere && <Figure name={<Term means={TERMS.retries}>Retries</Term>}>{ledger.retries}</Figure>}
          <Figure name={<Term means={TERMS.otherEntries}>Lab’s other entries</Term>}>
            {formatCount(ledger.otherEntries)}
          </Figure>
          {ledger.smokeRuns > 0 && (
            <Figure name={<Term means={SMOKE_RUNS}>Smoke runs</Term>}>{ledger.smokeRuns}</Figure>
          )}
        </Figures>
        <Facts>
          {fates.length > 0 && (
            <Fact name="Runs">
              {fates.map((fate) => (
                <p key={fate}>
                  {formatCount(ledger.runs[fate])}{" "}
                  {fate === "held" && !ranHere ? HELD_ELSEWHERE : FATES[fate]}
                </p>
              ))}
            </Fact>
          )}
          {ledger.reruns > 0 && (
            <Fact name="Rerun">
              {counted(ledger.reruns, "run")} made again with the same seed, after a correction to the task
            </Fact>
          )}
          {ledger.retried.length > 0 && (
            <Fact name="Tried again">
              <ul className="flex flex-wrap gap-x-4">
                {ledger.retried.map(({ run, task, retries }) => (
                  <li key={run}>
                    <Link href={`/runs/${run}`} className="link">
                      {task}
                    </Link>
                    , {counted(retries, "retry", "retries")}
                  </li>
                ))}
              </ul>
            </Fact>
          )}
          {ledger.withdrawals.length > 0 && (
            <Fact name="History">
              {ledger.withdrawals.map((withdrawal, index) => (
                <p key={index}>
                  <WithdrawalNote {...withdrawal} />
                </p>
              ))}
            </Fact>
          )}
        </Facts>
      </div>
    </Section>
  );
}
