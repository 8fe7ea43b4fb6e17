import type { GradingView } from "@/lib/contracts/api/grading";
import { formatDuration } from "../ui/format";
import { inertText } from "../ui/inert-text";
import { Table } from "../ui/table";

type Turn = GradingView["stages"][number];

const ENDS = { finished: "Finished", crashed: "Crashed", "out-of-time": "Out of time", stopped: "Stopped" };

function outcomeOf({ step, ended, missing, score }: Turn): string {
  if (ended === null) return "Not ended";
  if (step === "self-review")
    return score === null ? `${ENDS[ended]}, with no score` : `Gave itself ${score} of 10`;
  return missing.length > 0 ? `${ENDS[ended]}, without ${missing.join(", ")}` : ENDS[ended];
}

export function StageList({ turns }: { turns: Turn[] }) {
  return (
    <Table label="Stages">
      <thead>
        <tr>
          <th scope="col">Stage</th>
          <th scope="col">Turn</th>
          <th scope="col" className="number">
            Time
          </th>
          <th scope="col">Outcome</th>
        </tr>
      </thead>
      <tbody>
        {turns.map((turn, index) => (
          <tr key={index} className="align-top">
            <th scope="row">{turn.title}</th>
            <td className="whitespace-nowrap">
              {turn.step === "work" ? "Work" : "Self-review"} {turn.round}
            </td>
            <td className="number">
              {turn.toSec !== null && formatDuration((turn.toSec - turn.fromSec) * 1000)}
            </td>
            <td className="min-w-56">
              {outcomeOf(turn)}
              {turn.feedback && (
                <details>
                  <summary className="cursor-pointer text-muted">Its feedback</summary>
                  <p className="max-w-prose overflow-hidden whitespace-pre-line">
                    {inertText(turn.feedback)}
                  </p>
                </details>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
