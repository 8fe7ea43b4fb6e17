import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { strToU8, zipSync } from "fflate";
import { pino } from "pino";
import type { Api } from "@/lib/client/api";
import { HELLO_INTERVAL_SEC, helloSchema, type RunRequest } from "@/lib/contracts/protocol";
import { newMessageId } from "@/lib/formats/signature";
import { systemClock as clock } from "@/runner/clock";
import { PortalClient, succeeded, type Reply } from "@/runner/portal/client";
import { poll } from "@/runner/portal/polling";
import { times } from "../populations";
import type { Installation } from "./pages";
import { RUNS_PER_ENTRY, SLUG } from "./seed";

export const RUNNERS = 50;
const SLOTS = 2;
const SUBMISSIONS = 2;
const STALL_MS = 120_000;

const HELLO = helloSchema.parse({ url: null, slots: SLOTS, sandbox: "bubblewrap", advice: null });
const USAGE = { cpuSec: 1, peakMemoryMb: 100, diskMb: 1 };

const eventsOfRun = (): [type: string, data: object][] => [
  ["run.started", { sandbox: "bubblewrap" }],
  ...times(5, (sequence): [string, object] => [
    "run.log",
    { sequence, source: "agent", text: "A line of a simulated agent's output.\n".repeat(25) },
  ]),
  ["run.heartbeat", { phase: "running" }],
  ["run.usage", { usage: USAGE, agentEnd: { reason: "finished", exitCode: 0, durationMs: 1000 } }],
  ["run.graded", { results: { main: { value: Math.random() } } }],
  ["run.finished", { status: "graded", detail: null, timings: { agentMs: 1000 } }],
];

async function submit(api: Api): Promise<string> {
  const manifest = strToU8(`name = "agent-${randomUUID()}"\ncommand = "true"\n`);
  const archive = new Blob([new Uint8Array(zipSync({ "agent.toml": manifest }))]);
  return (await api("POST /submissions", { query: { benchmark: SLUG }, archive })).id;
}

function must(reply: Reply): void {
  if (!succeeded(reply)) throw new Error(`A runner's request failed: ${reply.summary}`);
}

/** Runners that sign and poll with the real runner's code, run nothing, and report as fast as they are answered. */
export async function drainQueue(
  { url, api, sql }: Installation,
  meanwhile: (signal: AbortSignal) => Promise<void>,
) {
  const submissions = await Promise.all(times(SUBMISSIONS, () => submit(api)));
  const keys = await Promise.all(
    times(RUNNERS, () => api("POST /runners", { body: { name: randomUUID() } })),
  );
  const runs = SUBMISSIONS * RUNS_PER_ENTRY;
  const ending = new AbortController();
  const { signal } = ending;
  setMaxListeners(0, signal);
  const fail = (error: unknown) => ending.abort(error);
  const stall = setTimeout(fail, STALL_MS, new Error("No event has been taken for two minutes."));
  const given = new Map<string, Set<string>>();
  let [events, finished] = [0, 0];

  async function report(portal: PortalClient, { run, attempt, taskVersion }: RunRequest) {
    for (const [type, data] of eventsOfRun()) {
      const event = {
        type,
        timestamp: clock.now().toISOString(),
        data: { run, attempt, taskVersion, ...data },
      };
      must(await portal.postEvent(newMessageId(), JSON.stringify(event), signal));
      events++;
      stall.refresh();
    }
    if (++finished === runs) ending.abort("done");
  }

  async function serve({ id, secret }: (typeof keys)[number]) {
    const settings = { portalUrl: url, id, secrets: [secret] };
    const portal = new PortalClient(settings, clock);
    const polling = poll(settings, {
      ...{ portal, clock, log: pino({ level: "warn" }) },
      receive(_id, { type, data }) {
        // A message may be delivered again. Another runner or another attempt is what must not happen.
        const holders = given.get(data.run) ?? new Set();
        const holder = `${id} ${data.attempt}`;
        if (type === "run.requested" && !holders.has(holder)) {
          given.set(data.run, holders.add(holder));
          report(portal, data).catch(fail);
        }
        return Promise.resolve("accepted");
      },
    });
    while (!signal.aborted) {
      await portal.hello(HELLO, signal).then(must).catch(fail);
      await clock.sleep(HELLO_INTERVAL_SEC * 1000, signal);
    }
    await polling.close();
  }

  const start = performance.now();
  let seconds = 0;
  signal.addEventListener("abort", () => (seconds = (performance.now() - start) / 1000));
  await Promise.all([...keys.map(serve), meanwhile(signal).catch(fail)]);
  clearTimeout(stall);
  for (const { id } of keys) await api("DELETE /runners/{id}", { params: { id } });
  if (signal.reason !== "done") throw signal.reason;

  const [stored] = await sql<{ once: number }[]>`
    select count(*)::int once from runs where submission_id in ${sql(submissions)} and status = 'graded'
    and (select count(*) from attempts where run_id = runs.id) = 1`;
  const twice = [...given.values()].filter(({ size }) => size > 1).length;
  return { runs, twice, gradedOnce: stored!.once, eventsPerSec: events / seconds };
}
