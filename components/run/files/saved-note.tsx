import { counted, formatBytes } from "@/lib/contracts/amounts";
import type { Expired, Saved } from "@/lib/contracts/api/run-files";
import type { RunStatus } from "@/lib/contracts/status";
import { isFinal } from "@/lib/contracts/status";
import { AutoRefresh } from "../../ui/auto-refresh";
import { Empty } from "../../ui/notice";
import { Time } from "../../ui/time";

export function SavedNote({ saved }: { saved: Saved }) {
  return (
    <>
      {saved.final ? "As the agent left it" : "As of the last checkpoint"}, saved{" "}
      <Time at={saved.savedAt} seconds />.
    </>
  );
}

export function NothingSaved({ status, expired }: { status: RunStatus; expired?: Expired }) {
  if (expired) {
    return (
      <Empty>
        These files ({formatBytes(expired.archiveBytes)}) expired on <Time at={expired.at} />, under a rule
        that kept them for {counted(expired.days, "day")} after the run ended. The run’s results, log and
        trajectory are kept.
      </Empty>
    );
  }
  if (isFinal(status)) return <Empty>Nothing was saved here before the run ended.</Empty>;
  return (
    <>
      <Empty>Nothing is saved yet. Files appear at the run’s first checkpoint, or when its agent ends.</Empty>
      <AutoRefresh />
    </>
  );
}
