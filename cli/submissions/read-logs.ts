import type { LogPage } from "@/lib/contracts/api/runs";
import type { Portal } from "../portal/connect";
import { pollingPause, whileFollowing } from "../portal/retry";
import type { SubmissionRun } from "./wording";

export interface RunLogPage extends Pick<LogPage, "chunks" | "complete"> {
  run: SubmissionRun;
}

/** What is stored, one run after another; with `follow`, then what arrives, until every run's log is complete. */
export async function* fetchLogs(
  { api }: Portal,
  submissionId: string,
  runs: SubmissionRun[],
  follow: boolean,
): AsyncGenerator<RunLogPage> {
  const ask = <Result>(request: () => Promise<Result>) => (follow ? whileFollowing(request) : request());
  const cursors = new Map(runs.map(({ id }) => [id, 0]));
  const pause = pollingPause();

  for (let due = runs; ;) {
    for (const run of due) {
      let page: LogPage;
      do {
        const query = { after: cursors.get(run.id), limit: 200 };
        page = await ask(() => api("GET /runs/{id}/logs", { params: { id: run.id }, query }));
        cursors.set(run.id, page.next);
        yield { run, chunks: page.chunks, complete: page.complete };
      } while (page.more);
      if (page.complete) cursors.delete(run.id);
    }
    if (!follow || cursors.size === 0) return;

    await pause();
    // One request says which runs are worth asking about, where most of a large submission is queued.
    const latest = await ask(() => api("GET /submissions/{id}", { params: { id: submissionId } }));
    due = latest.runs.filter(({ id, status }) => cursors.has(id) && status !== "queued");
  }
}
