import { expect } from "@playwright/test";
import { createApi } from "../../lib/client/api";
import { agentFiles, HAND_IN_BASELINE, zipOf } from "./agents";

export const HOSTILE = {
  agent: `<img src=x onerror=alert(1)>${"W".repeat(50)}`,
  lab: `</title><script>alert(2)</script>${"M".repeat(45)}`,
  line: "<script>alert(3)</script>",
};

const firstSubtask = `$(node -p 'require("./task.json").subtasks[0].slug')`;

/** In the order of their ranks, but for the last three, which have no result to rank by. */
const SCRIPTS = {
  whole: HAND_IN_BASELINE,
  [HOSTILE.agent]: `printf '\\033[31m%s\\033[0m\\n' '${HOSTILE.line}'\nnode kit/run.mjs --subtask "${firstSubtask}"`,
  nothing: "true",
  "not-a-number": `mkdir -p predictions
for folder in data/*; do
  (echo id,prediction; echo test-00001,NaN) > "predictions/$(basename "$folder").csv"
done`,
  cancelled: "sleep 100",
};

/** Runs five real agents, for a lab with a hostile name. */
export async function fillBoard({ url, adminToken }) {
  const api = createApi({ url, token: adminToken });
  const lab = await api("POST /labs", { body: { name: HOSTILE.lab } });
  const submissions = {};
  for (const [name, script] of Object.entries(SCRIPTS)) {
    const archive = new Blob([
      zipOf(agentFiles(name, script, `description = ${JSON.stringify(HOSTILE.line)}`)),
    ]);
    submissions[name] = await api("POST /submissions", {
      archive,
      query: { benchmark: "starter", lab: lab.slug },
    });
  }

  const statusOf = async ({ id }) => (await api("GET /submissions/{id}", { params: { id } })).status;
  const { cancelled, ...others } = submissions;
  await expect.poll(() => statusOf(cancelled), { timeout: 600_000 }).toBe("running");
  await api("POST /submissions/{id}/cancel", { params: { id: cancelled.id } });
  for (const submission of Object.values(others))
    await expect.poll(() => statusOf(submission)).toBe("finished");

  const invitation = await api("POST /labs/{slug}/invitations", {
    params: lab,
    body: { email: `${"long".repeat(15)}@lab.test` },
  });
  await api("POST /labs/{slug}/tokens", { params: lab, body: { name: HOSTILE.agent } });
  const snapshot = await api("POST /benchmarks/{slug}/snapshots", { params: { slug: "starter" }, body: {} });
  return { api, lab, submissions, invitation, snapshot };
}
