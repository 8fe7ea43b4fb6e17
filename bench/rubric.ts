import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "@/lib/client/api";
import { pushCheckout } from "@/lib/client/push";
import { isFinal } from "@/lib/contracts/status";
import { ownPath } from "@/lib/server/root";
import { healthDuring } from "./board-page-probes";
import { agentArchive, withPortal } from "./portal";
import { timeExplorer } from "./rubric-page";
import { MACHINE, printTable } from "./table";

const LARGEST = ownPath("..", "shared", "upstream", "paperbench", "papers", "pinn", "rubric.json");
const MODEL = "scripted/judge";
const AGENT =
  "mkdir /app/submission; cd /app/submission; echo 'print(1)' > a.py; echo 'echo 1 > a.csv' > reproduce.sh";

/** It answers at once, so what is timed is our own work. */
let asked = 0;
const judge = createServer((request, response) => {
  request.resume().on("end", () => {
    const evidence = [{ file: "a.py", quote: "print(1)" }];
    const content = JSON.stringify({
      reason: "A reason of the usual length. ".repeat(20),
      evidence,
      met: ++asked % 3 > 0,
    });
    const usage = { prompt_tokens: 1000, completion_tokens: 200 };
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }], usage }));
  });
});

async function push(api: Api): Promise<void> {
  const price = { input: 0.01, output: 0.01, maxInputTokens: 200_000, maxOutputTokens: 8000 };
  await api("PUT /prices", { body: { id: MODEL, price } });
  const { slug } = (await api("GET /me", {})).labs[0]!;
  await api("PUT /labs/{slug}/secrets/{name}", {
    params: { slug, name: "SCRIPTED_API_KEY" },
    body: { value: "none-is-needed" },
  });
  const scratch = await mkdtemp(path.join(tmpdir(), "assay-bench-"));
  const dir = path.join(scratch, "largest");
  try {
    await cp(ownPath("examples", "benchmarks", "rubric"), dir, { recursive: true });
    await writeFile(
      path.join(dir, "tasks", "running-variance", "tests", "rubric.json"),
      await readFile(LARGEST),
    );
    await pushCheckout(
      api,
      { dir, scratch, catalog: ownPath("catalog") },
      { judges: [MODEL] },
      () => undefined,
    );
  } finally {
    await rm(scratch, { recursive: true });
  }
}

async function runAgent(api: Api): Promise<string> {
  const { runs } = await api("POST /submissions", {
    archive: agentArchive({ name: "judged", command: "sh run.sh" }, { "run.sh": AGENT }),
    query: { benchmark: "largest" },
  });
  for (const params = { id: runs[0]!.id }; ; await sleep(1000)) {
    const { status, detail } = await api("GET /runs/{id}", { params });
    if (status === "graded") return params.id;
    if (isFinal(status)) throw new Error(`The run is ${status}. ${detail}`);
  }
}

async function measure(url: string, api: Api): Promise<string[][]> {
  const rows: string[][] = [];
  async function timed(what: string, work: () => Promise<unknown>) {
    const { length, worst } = await healthDuring(url, work);
    rows.push([what, `${length.toFixed(0)} ms`, `${worst.toFixed(0)} ms`]);
  }
  await push(api);
  const params = { id: "", path: "" };
  await timed("Run it, and judge every leaf", async () => (params.id = await runAgent(api)));
  const nodes = () => api("GET /runs/{id}/rubric/nodes", { params });
  const leaves = (await nodes()).nodes.filter(({ leaf }) => leaf);
  params.path = leaves.at(-1)!.path;
  await timed(`All nodes, with ${leaves.length} leaves`, nodes);
  const body = { grade: 0, reason: "Timed." } as const;
  await timed("Override a leaf", () =>
    api("POST /runs/{id}/rubric/leaves/{path}/overrides", { params, body }),
  );
  await timed("Download the tree", async () =>
    (await api("GET /runs/{id}/rubric/download", { params })).text(),
  );
  return [...rows, ...(await timeExplorer(`${url}/runs/${params.id}`))];
}

if (existsSync(LARGEST)) {
  await once(judge.listen(0, "127.0.0.1"), "listening");
  const ASSAY_UPSTREAMS = `scripted=http://127.0.0.1:${(judge.address() as AddressInfo).port}/v1`;
  printTable(
    `The largest real rubric (${MACHINE})`,
    ["What", "Took", "Slowest /health meanwhile"],
    await withPortal({ ASSAY_UPSTREAMS }, measure).finally(() => judge.close()),
  );
} else console.log(`The rubric explorer was not measured, as there is no ${LARGEST}.\n`);
