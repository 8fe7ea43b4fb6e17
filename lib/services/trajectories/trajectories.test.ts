import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { PortalClient } from "@/runner/portal/client";
import { Scrubber } from "@/runner/scrub";
import { HurriedClock } from "@/runner/testing/clock";
import { openRecorder } from "@/runner/trajectory";
import { call, exchange, result, says, shellTurns, user } from "@/runner/trajectory/testing/exchanges";
import { expireLeases } from "../attempts/leases";
import { dispatch } from "../attempts/dispatch";
import { ok, refused } from "../testing/caller";
import { addBenchmark } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";
import { seedSteps } from "./testing/seed";

const portal = usePortal();
const { signal } = new AbortController();
const SECRET = "sk-0123456789abcdef0123";

/** A run under way. `open` gives the runner's real recorder, whose link to the portal `through` can break. */
async function scene() {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  const runner = await scriptedRunner(portal);
  const lab = await portal.lab("a");
  await ok(lab.submit());
  const request = await runner.begin();

  const clock = { ...new HurriedClock(), now: portal.ctx.clock.now };
  const client = new PortalClient({ portalUrl: portal.url, id: runner.id, secrets: runner.secrets }, clock);
  const notes = [];
  async function open({ through = (send) => send(), ...change } = {}) {
    const trajectory = await openRecorder({
      dir: path.join(tempDir(), "trajectory"),
      attempt: request.attempt,
      resumed: false,
      scrubber: new Scrubber({ KEY: SECRET }),
      portal: { call: (...given) => through(() => client.call(...given), given[2]) },
      clock,
      log: pino({ level: "silent" }),
      note: (line) => notes.push(line),
      ...change,
    });
    onTestFinished(() => trajectory.close());
    return trajectory;
  }
  const base = `/runs/${request.run}/trajectory`;
  const read = (rest = "") => lab.read(base + rest);
  const steps = (query = {}) => read(`/steps?${new URLSearchParams(query)}`);
  const numbers = async (query) => (await steps(query)).steps.map(({ number }) => number);
  const results = async () =>
    (await read("/download")).steps.flatMap(({ observation }) => observation?.results[0].content ?? []);
  return { runner, request, lab, base, notes, open, read, steps, numbers, results };
}

const outputs = (count) => Array.from({ length: count }, (_, index) => `output ${index + 1}`);

test("steps arrive while the run goes on, and can be searched, filtered and downloaded", async () => {
  const { open, read, steps, numbers, lab, base } = await scene();
  const trajectory = await open();
  const texts = ["100% of a_b", `${"x".repeat(32 * 1024 - 3)}Needle ÉTÉ`, `key ${SECRET}`];
  for (const one of shellTurns(4, (turn) => texts[turn - 1])) trajectory.record(one);
  trajectory.record(exchange([user("Name this.")], says("", call("n", { title: "A" }, "name"))));
  await until(async () => (await read()).accounts[0]?.steps === 8);
  await trajectory.finish(null, signal);

  expect(await read()).toMatchObject({
    live: true,
    accounts: [{ account: "gateway", conversations: 2, promptTokens: 615, costNanoUsd: 7_500_000 }],
  });
  for (const [query, expected] of [
    [{ q: 'ECHO "2"' }, [4]],
    [{ q: "%" }, [3]],
    [{ q: "o_tput" }, []],
    [{ q: "needle été" }, [4]],
    [{ q: SECRET }, []],
    [{ q: "[secret KEY]" }, [5]],
    [{ source: "user" }, [2, 7]],
    [{ tool: "name" }, [8]],
    [{ conversation: 2 }, [7, 8]],
    [{ q: "name", source: "user" }, [7]],
    [{ tool: "shell", before: 6, limit: 2 }, [4, 5]],
  ])
    expect.soft(await numbers(query), JSON.stringify(query)).toEqual(expected);
  expect((await steps({ q: "needle" })).steps[0].parts.at(-1).excerpt).toMatch(/^x{160}Needle ÉTÉ$/);
  expect((await steps({ q: "ECHO" })).steps[0].parts.map(({ excerpt }) => excerpt)).toEqual([
    null,
    null,
    null,
  ]);
  expect(await lab.get(`${base}/steps?q=%00`)).toMatchObject(refused(400, /NUL/));

  const file = await read("/download");
  expect(file.steps.map(({ step_id }) => step_id)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(file.steps[3]).toMatchObject({
    tool_calls: [{ tool_call_id: "c2", function_name: "shell", arguments: { command: 'echo "2"' } }],
    observation: { results: [{ source_call_id: "c2", content: texts[1] }] },
  });
  expect(file).toMatchObject({ agent: { name: "probe" }, final_metrics: { total_cost_usd: 0.0075 } });
  const { steps: second } = await read("/download?conversation=2");
  expect(second.map(({ step_id, extra }) => [step_id, extra.assay.step])).toEqual([
    [1, 7],
    [2, 8],
  ]);
});

test("no step is lost or doubled by an outage, a lost reply, a restart or a later attempt", async () => {
  const { runner, open, read, results, steps } = await scene();
  const turns = [...shellTurns(9)];
  const dir = path.join(tempDir(), "trajectory");
  const down = async () => ({ status: null, summary: "down" });
  const faults = [down, (send) => send().then(down), down];
  const first = await open({ dir, through: (send) => (faults.shift() ?? ((send) => send()))(send) });
  for (const one of turns.slice(0, 3)) first.record(one);
  await first.finish(null, signal);
  expect([faults, await results()]).toEqual([[], outputs(2)]);
  await first.close();

  // It restarts with a torn line on disk, and is then cut off until its lease has run out.
  appendFileSync(path.join(dir, "gateway"), '{"type":"step","st');
  const second = await open({ dir, through: down });
  for (const one of turns.slice(3, 6)) second.record(one);
  await second.close();
  portal.pass(61);
  await expireLeases(portal.ctx);
  await (await open({ dir })).close();
  expect(await results()).toEqual(outputs(5));

  await ok(runner.hello());
  await dispatch(portal.ctx);
  const later = await open({ attempt: (await runner.nextRequest()).attempt, resumed: true });
  for (const one of turns.slice(6)) later.record(one);
  await later.finish(null, signal);
  expect(await results()).toEqual(outputs(8));
  expect((await read()).accounts).toMatchObject([{ costNanoUsd: 9 * 1_500_000 }]);
  const shown = (await steps()).steps.map(({ attempt, copied }) => `${attempt}${copied ? "c" : ""}`);
  expect(shown.join(" ")).toBe("1 1 1 1 1 1c 1 1 1 2c 2 2 2");
});

test("the agent's own file is kept apart, scrubbed, and read once", async () => {
  const { open, read, steps, notes } = await scene();
  const [logs, dir] = [tempDir(), path.join(tempDir(), "trajectory")];
  const handOver = { results: [{ content: SECRET, subagent_trajectory_ref: [{ trajectory_id: "sub" }] }] };
  const file = JSON.stringify({
    agent: { name: "mine", version: "1" },
    steps: [{ source: "agent", message: "I did it.", observation: handOver }],
    subagent_trajectories: [{ trajectory_id: "sub", steps: [{ source: "user" }, { source: "agent" }] }],
  });
  writeFileSync(path.join(logs, "trajectory.json"), file.slice(0, -10));
  const trajectory = await open({ dir });
  trajectory.record(exchange([user("Go.")], says("No.")));
  await trajectory.finish(logs, signal);
  await trajectory.close();
  await (await open({ dir })).finish(logs, signal);

  const notice = "The agent's trajectory.json was read only as far as 2 steps: it is cut short.";
  expect(notes).toEqual([notice]);
  expect((await read()).accounts).toMatchObject([
    { account: "gateway", steps: 2, notices: [] },
    {
      account: "agent-1",
      kind: "agent",
      steps: 2,
      agent: { name: "mine" },
      costNanoUsd: null,
      notices: [notice],
    },
  ]);
  expect((await steps({ account: "agent-1" })).steps).toMatchObject([
    { conversation: 1, parts: [{ text: "I did it." }, { text: "[secret KEY]" }] },
    { conversation: 2, link: { kind: "delegated", step: 1 } },
  ]);
  expect((await read("/download?account=agent-1")).notes).toMatch(/^The agent's own account/);
});

test("a link, a pipe or a folder in the file's place is a notice, and no file is nothing", async () => {
  const { open, read, notes } = await scene();
  await (await open()).finish(tempDir(), signal);
  expect([notes, (await read()).accounts]).toEqual([[], []]);

  const elsewhere = path.join(tempDir(), "other.json");
  writeFileSync(elsewhere, '{"steps": [{"source": "user", "message": "not yours"}]}');
  for (const make of [
    (file) => symlinkSync(elsewhere, file),
    (file) => execFileSync("mkfifo", [file]),
    mkdirSync,
  ]) {
    const logs = tempDir();
    make(path.join(logs, "trajectory.json"));
    await (await open()).finish(logs, signal);
  }
  expect(notes.map((note) => note.split(": ")[1])).toEqual([
    "it is a link, and links are not followed.",
    "it is not a plain file.",
    "it is not a plain file.",
  ]);
  expect((await read()).accounts).toMatchObject([{ steps: 0 }]);
});

test("a batch is stored whole or not at all, and only from the attempt's runner, before its end", async () => {
  const { runner, request, open, read, notes } = await scene();
  const step = { type: "step", step: 0, conversation: 0, source: "user", tools: [], facts: {} };
  const post = (who, records, change = {}) =>
    who.request(
      "POST",
      `/runner/attempts/${request.attempt}/trajectory`,
      JSON.stringify({ kind: "gateway", start: 0, end: 100, records, ...change }),
    );
  const stray = { type: "text", step: 5, part: 0, piece: 0, text: "" };
  expect(await post(runner, [step, stray])).toMatchObject(refused(400, /step 5, which has not been sent/));
  expect(await post(runner, [step], { end: 2 ** 30 })).toMatchObject(refused(413, /512 MB/));
  expect(await post(await scriptedRunner(portal, { name: "other" }), [step])).toMatchObject(refused(404));
  await ok(runner.finish(request, "failed"));
  expect(await post(runner, [step])).toMatchObject(refused(409));

  const late = await open();
  late.record(exchange([user("Go.")], says("No.")));
  await late.finish(null, signal);
  expect(notes).toEqual([expect.stringMatching(/^Part of the trajectory could not be stored .*409/)]);
  expect(await read()).toEqual({ accounts: [], live: false });
});

test("field case 18: 100,000 steps, one of them 5 MB, are paged, and a link to a step works", async () => {
  const { request, open, read, steps, numbers } = await scene();
  await seedSteps(portal.ctx, request.run, 99_997);
  const huge = `${"a line of output\n".repeat(308_000)}the very end`;
  const sent = [];
  const trajectory = await open({
    through: (send, batch) => (sent.push(JSON.stringify(batch).length), send()),
  });
  const reply = says("", call("a", { command: "cat log" }));
  trajectory.record(exchange([user("Go.")], reply));
  trajectory.record(exchange([user("Go."), reply, result("a", huge)], says("Done.")));
  await trajectory.finish(null, signal);
  expect((await read()).accounts[0].steps).toBe(100_000);
  expect(Math.max(...sent), "the most that the portal stores at once").toBeLessThan(300_000);

  expect(await steps({ after: 49_999, limit: 1 })).toMatchObject({
    steps: [{ number: 50_000, parts: [{ text: "step 50000" }] }],
    next: 50_000,
  });
  const last = await steps({ before: 100_001 });
  expect([last.steps.length, last.steps.at(-1).number, last.next]).toEqual([50, 100_000, 99_951]);
  expect(JSON.stringify(last).length).toBeLessThan(20_000);
  expect(last.steps.at(-2).parts[2].chars).toBe(huge.length);
  expect(await numbers({ q: "very end", after: 97_000 })).toEqual([99_999]);

  expect((await read("/steps/99999")).observation.results[0].content === huge).toBe(true);
  const opening = await read("/steps/99999/text?part=2");
  const { text } = await read(`/steps/99999/text?part=2&from=${opening.next}`);
  expect(opening.text + text === huge.slice(0, 256 * 1024)).toBe(true);
  expect(await read("/steps/99999/text?part=2&from=156")).toEqual({
    text: huge.slice(156 * 32 * 1024),
    next: null,
  });
});
