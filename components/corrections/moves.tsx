import { formatScore, NONE } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import type { Move } from "@/lib/contracts/api/corrections";
import type { Unit } from "@/lib/contracts/published";
import { statName } from "@/lib/exports/wording";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { Table } from "../ui/table";

function movement({ before: { rank: from }, after: { rank: to } }: Move): string | null {
  if (from === to) return null;
  if (from === null) return "becomes ranked";
  if (to === null) return "loses its rank";
  return `${to < from ? "▲ up" : "▼ down"} ${Math.abs(to - from)}`;
}

const LAST = Number.MAX_SAFE_INTEGER;

/** As the board will stand, and then as it stood. */
const byPlace = (one: Move, other: Move) =>
  (one.after.rank ?? LAST) - (other.after.rank ?? LAST) ||
  (one.before.rank ?? LAST) - (other.before.rank ?? LAST);

export function Moves({ moves, stat, unit }: { moves: Move[]; stat: string; unit: Unit }) {
  const moved = moves.filter(movement).length;
  const emptied = moved > 0 && moves.every(({ after }) => after.rank === null);
  const heads = ["Rank before", "Rank after", "Score before", "Score after"];
  return (
    <>
      <p className="text-sm">
        {moved === 0 ? "No rank changes" : `${counted(moved, "entry changes", "entries change")} rank`}, by{" "}
        {statName({ stat })} over all tracks.
      </p>
      {emptied && (
        <Notice alarm title="No entry will be ranked">
          Once you apply this, the board has no ranks until an entry gets the runs that it lacks.
        </Notice>
      )}
      <Table label="Ranks before and after">
        <thead>
          <tr>
            <th scope="col">Entry</th>
            {heads.map((head) => (
              <th key={head} scope="col" className="w-0 text-right max-sm:pl-0 sm:w-32">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {moves.toSorted(byPlace).map((move) => {
            const { id, entry, lab, listed, before, after } = move;
            const cells = [
              before.rank ?? NONE,
              after.rank ?? NONE,
              formatScore(before.score, unit),
              formatScore(after.score, unit),
            ];
            return (
              <tr key={id}>
                <th scope="row" className="min-w-28 wrap-anywhere">
                  <Link href={`/entries/${id}`} className="quiet-link font-medium">
                    {entry}
                  </Link>{" "}
                  {movement(move) && <Badge alarm={after.rank === null}>{movement(move)}</Badge>}
                  {!listed && (
                    <Badge means="It is private, embargoed or withdrawn, so it has no rank.">
                      not on the board
                    </Badge>
                  )}
                  <span className="under">
                    {[lab?.name, listed && after.unranked && `Unranked after: ${after.unranked}`]
                      .filter(Boolean)
                      .join(" · ")}
                  </span>
                </th>
                {cells.map((cell, at) => (
                  <td
                    key={heads[at]}
                    className={`text-right max-sm:pl-0 ${at % 2 === 0 || cell === cells[at - 1] ? "text-muted" : "font-semibold"}`}
                  >
                    {cell}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </Table>
    </>
  );
}
