import { formatHours, formatUsd } from "@/lib/boards/format";
import { counted, formatCount } from "@/lib/contracts/amounts";
import type { Preview } from "@/lib/contracts/api/corrections";
import { Figure, Figures } from "../ui/figures";
import { Term } from "../ui/term";
import { CHANGE_WORDS } from "./wording";

interface EstimateProps {
  name: string;
  amount: Preview["gpuHours"];
  format: (amount: number) => string;
}

function Estimate({ name, amount: { expected, most }, format }: EstimateProps) {
  if (most === 0) return <Figure name={name}>None</Figure>;
  const means = "What the same runs took before. The most that it can be follows from the limits.";
  return (
    <Figure name={<Term means={means}>{name}</Term>} note={`${format(most)} at most`}>
      {expected === null ? "Unknown" : format(expected)}
    </Figure>
  );
}

export function CorrectionCost({ preview: { runs, gpuHours, judgingUsd } }: { preview: Preview }) {
  return (
    <Figures>
      <Figure name={<Term means={CHANGE_WORDS.rescore.means}>Runs rescored</Term>}>
        {formatCount(runs.rescored)}
      </Figure>
      <Figure name={<Term means={CHANGE_WORDS.regrade.means}>Runs regraded</Term>}>
        {formatCount(runs.regraded)}
      </Figure>
      <Figure
        name={<Term means={CHANGE_WORDS.rerun.means}>Runs made again</Term>}
        note={runs.awaitingLabs > 0 && `${counted(runs.awaitingLabs, "needs", "need")} a lab’s consent`}
      >
        {formatCount(runs.rerun)}
      </Figure>
      {runs.dropped > 0 && (
        <Figure name={<Term means="They stop counting, and nothing takes their place.">Runs dropped</Term>}>
          {formatCount(runs.dropped)}
        </Figure>
      )}
      {runs.inFlight > 0 && (
        <Figure
          name={
            <Term means="Each goes on if it can still count, and is otherwise stopped.">Not yet ended</Term>
          }
        >
          {formatCount(runs.inFlight)}
        </Figure>
      )}
      <Estimate name="GPU hours" amount={gpuHours} format={formatHours} />
      <Estimate name="Judges’ cost" amount={judgingUsd} format={formatUsd} />
    </Figures>
  );
}
