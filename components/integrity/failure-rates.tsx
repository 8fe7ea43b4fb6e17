import { failureRates } from "@/lib/boards/review";
import { counted, formatCount } from "@/lib/contracts/amounts";
import { FAILURE_WORDS } from "@/lib/contracts/failure-modes";
import type { RowReview } from "@/lib/contracts/review";
import { formatShare } from "../ui/format";
import { Meter } from "../ui/meter";
import { Section } from "../ui/section";
import { Table } from "../ui/table";
import { Term } from "../ui/term";

interface Props {
  rows: readonly { review?: RowReview | null }[];
}

const CAUTION = "Maintainers choose which runs to read, so the rates say nothing of the others.";

function RateTable({ rows }: Props) {
  const { tagged, modes } = failureRates(rows);
  return (
    <div className="max-w-2xl">
      <Table label="Rates of failure modes">
        <thead>
          <tr>
            <th>Failure mode</th>
            <th className="number w-0">Runs</th>
            <th className="number w-0 sm:w-40">Rate</th>
          </tr>
        </thead>
        <tbody>
          {modes.map(({ mode, runs, rate }) => (
            <tr key={mode}>
              <td>
                <Term means={FAILURE_WORDS[mode].means}>{FAILURE_WORDS[mode].name}</Term>
              </td>
              <td className="number whitespace-nowrap">
                {formatCount(runs)} of {formatCount(tagged)}
              </td>
              <td className="number">
                {formatShare(rate)}
                <Meter share={rate ?? 0} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}

export function BoardFailures({ rows }: Props) {
  const { tagged, entries } = failureRates(rows);
  if (tagged === 0) return null;
  const whose = entries === 1 ? "1 entry" : `${formatCount(entries)} entries`;
  return (
    <Section
      title="Failure modes"
      about={`Among the ${counted(tagged, "run")} of ${whose} that a maintainer read for them. ${CAUTION}`}
    >
      <RateTable rows={rows} />
    </Section>
  );
}

export function EntryFailures({ review }: { review: RowReview | null | undefined }) {
  if (!review?.tagged) return null;
  return (
    <Section
      title="Failure modes"
      about={`A maintainer read ${formatCount(review.tagged)} of its ${counted(review.runs, "run")} for them. ${review.tagged < review.runs ? CAUTION : ""}`}
    >
      <RateTable rows={[{ review }]} />
    </Section>
  );
}
