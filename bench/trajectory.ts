import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "@/lib/client/api";
import { isFinal } from "@/lib/contracts/status";
import { agentArchive, withPortal } from "./portal";
import { healthDuring } from "./board-page-probes";
import { MACHINE, printTable } from "./table";

const STEPS = 100_000;
const LONG_STEP = 77_777;

const AGENT = `
import { appendFileSync } from "node:fs";
const write = (text) => appendFileSync(process.env.ASSAY_LOGS + "/trajectory.json", text);
write('{"agent": {"name": "long", "version": "1"}, "steps": [');
for (let n = 1; n <= ${STEPS}; n++) {
  const content = (n + " lines of a training log\\n").repeat(n === ${LONG_STEP} ? 175_000 : 10);
  const tool_calls = [{ tool_call_id: "a", function_name: "shell", arguments: { command: "train " + n } }];
  const observation = { results: [{ source_call_id: "a", content }] };
  write((n > 1 ? "," : "") + JSON.stringify({ step_id: n, source: "agent", message: "", tool_calls, observation }));
}
write("]}");`;

async function runAgent(api: Api): Promise<string> {
  const archive = agentArchive({ name: "long", command: "node main.mjs" }, { "main.mjs": AGENT });
  const { runs } = await api("POST /submissions", { archive, query: { benchmark: "starter", smoke: true } });
  const params = { id: runs[0]!.id };
  while (!isFinal((await api("GET /runs/{id}", { params })).status)) await sleep(500);
  const { accounts } = await api("GET /runs/{id}/trajectory", { params });
  if (accounts[0]?.steps !== STEPS) throw new Error(`${accounts[0]?.steps ?? 0} steps were stored.`);
  return params.id;
}

async function measure(url: string, api: Api): Promise<string[][]> {
  const rows: string[][] = [];
  async function timed(what: string, work: () => Promise<unknown>) {
    const { length, worst } = await healthDuring(url, work);
    rows.push([what, `${length.toFixed(0)} ms`, `${worst.toFixed(0)} ms`]);
    return length;
  }
  const params = { id: "" };
  const page = (query: { after?: number; before?: number; q?: string }) =>
    api("GET /runs/{id}/trajectory/steps", { params, query });

  await api("GET /health", {});
  await timed("Idle", () => sleep(2000));
  await timed("Run, read and store it", async () => (params.id = await runAgent(api)));
  await page({});
  const first = await timed("The first page", () => page({}));
  const last = await timed("The last page", () => page({ before: STEPS + 1 }));
  await timed("The page with the 5 MB step", () => page({ after: LONG_STEP - 1 }));
  await timed("Search all of it, finding nothing", async () => {
    for (let after: number | null = 0; after !== null;) after = (await page({ after, q: "absent" })).next;
  });
  await timed("Download it", async () => {
    const { body } = await api("GET /runs/{id}/trajectory/download", { params });
    await body?.pipeTo(new WritableStream());
  });
  return [...rows, ["The last page, as a multiple of the first", (last / first).toFixed(1), ""]];
}

printTable(
  `A trajectory of ${STEPS} steps, one of them 5 MB (${MACHINE})`,
  ["What", "Took", "Slowest /health meanwhile"],
  await withPortal({}, measure),
);
