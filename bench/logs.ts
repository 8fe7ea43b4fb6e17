import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "@/lib/client/api";
import { isFinal } from "@/lib/contracts/status";
import { agentArchive, withPortal } from "./portal";
import { MACHINE, printTable } from "./table";

const MEGABYTES = [0, 100, 1000];
/** Of the peak after a tenth as much. */
const MAX_GROWTH = 1.2;
const SECRET = "BENCH_TOKEN";
const LAST_LINE = "the last line";

const residentMb = (pid: number) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;

/** The agent has a secret, so all that it writes is scrubbed too. */
async function flood(api: Api, pids: number[], megabytes: number) {
  const command = `yes "step 1234 loss 0.5678" | head -c ${megabytes}M; echo; echo ${LAST_LINE}`;
  const archive = agentArchive({ name: "flood", command, secrets: [SECRET] });
  const began = performance.now();
  const { runs } = await api("POST /submissions", { archive, query: { benchmark: "starter", smoke: true } });
  const params = { id: runs[0]!.id };
  let peaks = pids.map(residentMb);
  for (let look = 1; look % 10 || !isFinal((await api("GET /runs/{id}", { params })).status); look++) {
    await sleep(50);
    peaks = pids.map((pid, at) => Math.max(peaks[at]!, residentMb(pid)));
  }
  const seconds = (performance.now() - began) / 1000;

  let log = "";
  for (let page = { next: 0, more: true }; page.more;) {
    const { chunks, ...rest } = await api("GET /runs/{id}/logs", { params, query: { after: page.next } });
    log += chunks.map(({ text }) => text).join("");
    page = rest;
  }
  if (!log.includes(LAST_LINE)) throw new Error("The log lacks the agent's last line.");
  return { megabytes, seconds, peaks, storedMb: log.length / 2 ** 20, told: log.includes("log limit") };
}

const results = await withPortal({}, async (_url, api, pid) => {
  const [lab] = (await api("GET /me", {})).labs;
  const params = { slug: lab!.slug, name: SECRET };
  await api("PUT /labs/{slug}/secrets/{name}", { params, body: { value: crypto.randomUUID() } });
  const runner = Number(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
  const results = [];
  for (const megabytes of MEGABYTES) results.push(await flood(api, [runner, pid], megabytes));
  return results;
});

printTable(
  `One run that floods its log (${MACHINE})`,
  ["Written, MB", "Seconds", "Runner's peak, MB", "Portal's peak, MB", "Stored, MB", "Says it was cut"],
  results.map(({ megabytes, seconds, peaks, storedMb, told }) => [
    ...[`${megabytes}`, seconds.toFixed(1), ...peaks.map((peak) => peak.toFixed(0))],
    ...[storedMb.toFixed(1), told ? "yes" : "no"],
  ]),
);
const [tenth, whole] = results.slice(-2);
if (!whole!.told || whole!.peaks.some((peak, at) => peak > MAX_GROWTH * tenth!.peaks[at]!))
  process.exitCode = 1;
