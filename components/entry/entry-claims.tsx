import { formatGap, formatScore, NONE } from "@/lib/boards/format";
import type { EntryView } from "@/lib/contracts/api/boards";
import { statLabel, type Stat } from "@/lib/scoring";
import { claimVerb } from "../board/claim";
import { Section } from "../ui/section";
import { Table } from "../ui/table";

/** The totals that its source states beside ours, and the notes that came with it. */
export function EntryClaims({ board: { unit }, row }: Pick<EntryView, "board" | "row">) {
  if (row.claims.length === 0 && row.notes.length === 0) return null;
  return (
    <Section
      title="What to know"
      about={
        row.claims.length > 0 &&
        (row.claims.some(({ computed }) => computed !== null)
          ? "Each stated total is checked against the results behind it. The board ranks by the recomputed figure."
          : "Nothing behind its stated total is on record to check it against.")
      }
    >
      {row.claims.length > 0 && (
        <div className="max-w-2xl">
          <Table label="Stated totals">
            <thead>
              <tr>
                <th scope="col">Statistic</th>
                {[claimVerb(row.provenance), "Recomputed", "Difference"].map((head) => (
                  <th key={head} scope="col" className="number">
                    {head}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {row.claims.map(({ stat, claimed, spread, computed, difference, differs }, index) => (
                <tr key={index}>
                  <th scope="row">{statLabel(stat as Stat)}</th>
                  <td className="number">
                    {formatScore(claimed, unit)}
                    {Boolean(spread) && (
                      <span className="text-muted max-sm:block"> ± {formatScore(spread, unit)}</span>
                    )}
                  </td>
                  <td className="number font-semibold">{formatScore(computed, unit)}</td>
                  <td className={`number ${differs ? "font-medium text-alarm" : "text-muted"}`}>
                    {differs
                      ? formatGap(difference, unit)
                      : describeAgreement(formatScore(claimed, unit), formatScore(computed, unit))}
                  </td>
                </tr>
              ))}
            </tbody>
          </Table>
        </div>
      )}
      <ul className="notes empty:hidden">
        {row.notes.map((note, index) => (
          <li key={index}>{note}</li>
        ))}
      </ul>
    </Section>
  );
}

function describeAgreement(stated: string, ours: string): string {
  if (ours === NONE) return "cannot be checked";
  return stated === ours ? "agrees" : "within rounding";
}
