import { Presets, SingleBar } from "cli-progress";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { isFinal } from "@/lib/contracts/status";
import { isInteractive, notice } from "../terminal/output";
import { describeOutcome, describeWait, runLabel, tally } from "./wording";

export interface ProgressDisplay {
  update: (submission: SubmissionView) => void;
  stop: () => void;
}

export function startProgress(first: SubmissionView): ProgressDisplay {
  const display = isInteractive() ? bar(first) : lines();
  let told: string[] = [];

  function update(submission: SubmissionView) {
    // Once it is under way, its place in the queue changes with every run and is no news.
    const queuePosition =
      submission.status === "queued" && !submission.waiting ? submission.queuePosition : null;
    const news = describeWait({ ...submission, queuePosition });
    for (const line of news) if (!told.includes(line)) notice(line);
    told = news;
    display.update(submission);
  }

  update(first);
  return { update, stop: display.stop };
}

function bar({ runs }: SubmissionView): ProgressDisplay {
  const meter = new SingleBar(
    {
      format: "{bar} {value}/{total} runs, {duration_formatted}: {tally}",
      barsize: 20,
      clearOnComplete: true,
      // Cuts the line at the terminal's width, where the default would change a mode that a kill leaves set.
      linewrap: true,
      // A notice may have taken the bar's line.
      forceRedraw: true,
      fps: 2,
    },
    Presets.shades_classic,
  );
  meter.start(runs.length, 0, { tally: tally(runs) });
  return {
    update: ({ runs }) =>
      meter.update(runs.filter(({ status }) => isFinal(status)).length, { tally: tally(runs) }),
    stop: () => meter.stop(),
  };
}

function lines(): ProgressDisplay {
  const reported = new Set<string>();
  return {
    update({ runs }) {
      for (const run of runs) {
        if (!isFinal(run.status) || reported.has(run.id)) continue;
        reported.add(run.id);
        notice(`[${reported.size}/${runs.length}] ${runLabel(run)}: ${describeOutcome(run)}`);
      }
    },
    stop: () => undefined,
  };
}
