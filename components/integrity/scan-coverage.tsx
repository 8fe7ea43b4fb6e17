import { SCAN_SOURCE_TITLES, type Scan } from "@/lib/contracts/flags";
import { Fact, Facts } from "../ui/facts";
import { inertText } from "../ui/inert-text";
import { Time } from "../ui/time";

const EXAMINED = {
  whole: "Read whole",
  part: "Read in part",
  absent: "The run has none",
  failed: "Could not be read",
};

export function ScanCoverage({ scan: { scannedAt, coverage } }: { scan: Scan }) {
  const gaps = coverage.some(({ examined }) => examined === "part" || examined === "failed");
  return (
    <details open={gaps} className="text-sm">
      <summary className="cursor-pointer py-1 text-muted">
        What the detectors saw on <Time at={scannedAt} />
        {gaps && ": not all of it"}
      </summary>
      <div className="pt-2">
        <Facts>
          {coverage.map(({ source, examined, note }) => (
            <Fact
              key={source}
              name={<span className="inline-block max-sm:max-w-28">{SCAN_SOURCE_TITLES[source]}</span>}
            >
              <span className={examined === "failed" ? "text-alarm" : ""}>{EXAMINED[examined]}.</span>{" "}
              {note && <span className="text-muted wrap-anywhere">{inertText(note)}</span>}
            </Fact>
          ))}
        </Facts>
      </div>
    </details>
  );
}
