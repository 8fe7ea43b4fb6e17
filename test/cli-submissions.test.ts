import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import path from "node:path";
import { buffer, text } from "node:stream/consumers";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { tarGz, zip } from "@/lib/formats/bundle/testing/archives";
import { skipping } from "@/runner/testing/available";
import { onPath } from "../scripts/steps.mjs";
import { assay, ROOT, spawnAssay, spawnProgram } from "./support/portal";
import {
  admin,
  agent,
  api,
  BASELINE,
  expectError,
  file,
  folder,
  json,
  needsSandbox,
  portal,
  refusing,
  reply,
  run,
  scratch,
  serve,
  STARTER,
  startAgain,
} from "./support/cli";

describe("a ranked submission", () => {
  let result, id, submission;

  beforeAll(async () => {
    result = await run(["submit", BASELINE, ...STARTER, "--wait"]);
    id = /\/submissions\/(\S+)/.exec(result.stdout)?.[1];
    submission = await api("GET /submissions/{id}", { params: { id } });
  });

  test("submit --wait puts progress on stderr and the results on stdout", async () => {
    const { row } = await api("GET /entries/{id}", { params: { id: submission.entry.id } });
    expect(result.status).toBe(0);
    expect(result.stderr.match(/^\[\d+\/15\] \S+ #\d: 0\.\d{3}$/gm)).toHaveLength(15);
    expect(result.stdout).not.toContain("/15]");
    for (const { task, runScores } of row.tasks) {
      const cells = runScores.map((score) => score.toFixed(3));
      expect(result.stdout).toMatch(new RegExp(`^${task} +${cells.join(" +")} `, "m"));
    }
    expect(result.stdout).toContain(`Score     ${row.score.toFixed(3)} (best@3`);
    expect(result.stdout).toContain(`Interval  ${row.low.toFixed(3)} to ${row.high.toFixed(3)} (95%)`);
    expect(result.stdout).toMatch(/^Rank +1$/m);
  });

  test("status prints the same, and as JSON the API's submission", async () => {
    expect((await run(["status", id, "--wait"])).stdout).toBe(result.stdout);
    expect(await json(["status", id])).toEqual(submission);
  });

  test("its page's address is enough to read it, with no settings", async () => {
    const { status, stdout } = await assay(["status", `${portal.url}/submissions/${id}/?tab=runs`, "--json"]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ id, status: "finished", canManage: false });
  });

  test("logs are labelled, and can be narrowed to a task or a run", async () => {
    const all = await run(["logs", id]);
    expect(all.stdout.match(/^\[\S+ #\d agent\] Handing in the baseline/gm)).toHaveLength(15);

    const { runs } = await json(["logs", id, "--task", "forecasting", "--run", "2"]);
    expect(runs).toMatchObject([{ task: "forecasting", number: 2, complete: true }]);
    expect((await json(["logs", id, "--run", runs[0].id])).runs).toEqual(runs);
    expectError(await run(["logs", id, "--task", "forcasting"]), 2, /Choose from: .*forecasting/);
    expectError(await run(["logs", id, "--run", "4"]), 2, /Choose from: 1, 2, 3/);
  });

  test("the Python example submits an agent, prints its run and the board, and passes on a refusal", async ({
    skip,
  }) => {
    skip(!onPath("python3") && skipping("Python"));
    const python = (...args) =>
      spawnProgram("python3", ["examples/api/submit.py", BASELINE, ...args], { env: admin }).done;
    const { status, stdout, stderr } = await python("starter", "--smoke");
    expect(status, stderr).toBe(0);
    const { row } = await api("GET /entries/{id}", { params: { id: submission.entry.id } });
    const [{ task, baselineScore }] = submission.tasks;
    expect(stdout).toContain(`${task} #1: graded, ${baselineScore.toFixed(3)}\n`);
    expect(stdout).toContain(`1. hand-in-baseline: ${row.score.toFixed(3)} (${row.low.toFixed(3)} to `);
    expect(await python("nope")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^.*"nope".*\n$/),
    });
  });

  test("cancelling it changes nothing, and says so", async () => {
    const { status, stdout, stderr } = await run(["cancel", id, "--json"]);
    expect([status, JSON.parse(stdout)]).toEqual([0, submission]);
    expect(stderr).toContain("already finished");
  });

  test("the same agent cannot then be private", async () => {
    expectError(await run(["submit", BASELINE, ...STARTER, "--private"]), 1, /already public/);
  });

  test("extend names the track, passes on notices, and with --wait prints the new submission's results", async () => {
    expectError(await run(["extend", id]), 1, /No track extends the track "laptop"/);

    // A real extension would take thirty more runs. The service's own tests make one.
    const ended = { ...submission, id: randomUUID(), track: { ...submission.track, slug: "longer" } };
    const { url, requests } = await serve(({ method, url }, response) => {
      if (url.includes("/entries/"))
        return reply(response, { status: 404, code: "not-found", detail: "" }, 404);
      if (method === "GET") return reply(response, ended);
      reply(response, { ...ended, finishedAt: null, queuePosition: 4, notices: ["It includes more."] }, 201);
    });
    const extend = (...more) => run(["extend", id, "--track", "longer", ...more], { ASSAY_URL: url });
    const [queued, waited] = await Promise.all([extend(), extend("--wait")]);
    expect(requests[0].url).toBe(`/api/v1/submissions/${id}/extend?track=longer`);
    expect(queued).toMatchObject({
      status: 0,
      stdout: `Extended ${submission.entry.name} on the track longer: 15 runs.\n${url}/submissions/${ended.id}\n`,
      stderr: "It includes more.\nIts next run is number 4 in the queue.\n",
    });
    expect(waited.status).toBe(0);
    expect(waited.stdout).toContain(`finished (15 graded)\n${url}/submissions/${ended.id}\n`);
  });

  describe("from a portal that sends escape codes and long logs", () => {
    const ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b1m";
    const LINES = 50_000;
    const loud = () =>
      serve(({ url }, response) => {
        const chunks = [{ attempt: 1, source: "agent", text: "a line of the log\n".repeat(LINES) }];
        if (url.includes("/logs")) return reply(response, { chunks, next: 1, more: false, complete: true });
        const entry = { ...submission.entry, name: `lo${ESCAPES}ud` };
        const runs = [{ ...submission.runs[0], detail: `wh${ESCAPES}y` }];
        reply(response, { ...submission, smoke: true, entry, runs });
      });

    test("names and reasons are printed plain", async () => {
      const { stdout } = await run(["status", id], { ASSAY_URL: (await loud()).url });
      expect(stdout).toMatch(/^loud on Starter[^]*#1: why\n/);
    });

    test("all of a long result reaches a pipe", async () => {
      const env = { ASSAY_URL: (await loud()).url };
      expect((await run(["logs", id], env)).stdout.match(/log\n/g)).toHaveLength(LINES);
      expect((await json(["logs", id], env)).runs[0].chunks[0].text.match(/\n/g)).toHaveLength(LINES);
    });

    test("a reader that leaves early is no error", async () => {
      const env = { ...admin, ASSAY_URL: (await loud()).url };
      const child = spawn(process.execPath, [path.join(ROOT, "bin", "assay.mjs"), "logs", id], { env });
      child.stdout.destroy();
      const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    });
  });
});

describe("submit", () => {
  const countSubmissions = async () =>
    (await api("GET /submissions", { query: { limit: 200 } })).items.length;

  test("a folder, a Finder zip and a tar.gz of one agent have one hash and one entry", async () => {
    const files = readdirSync(BASELINE).map((name) => ({
      name,
      content: readFileSync(path.join(BASELINE, name)),
    }));
    const zipped = zip([
      ...files.map(({ name, content }) => ({ name: `my agent/${name}`, content })),
      { name: "my agent/.DS_Store", content: "junk" },
      { name: "__MACOSX/my agent/._agent.toml", content: "junk" },
    ]);
    const forms = [BASELINE, file("agent.zip", zipped), file("agent.tar.gz", tarGz(files))];

    const made = await Promise.all(forms.map((form) => json(["submit", form, ...STARTER, "--smoke"])));
    expect(new Set(made.map(({ id }) => id)).size).toBe(3);
    expect(new Set(made.map(({ entry }) => entry.agentHash)).size).toBe(1);
    expect(new Set(made.map(({ entry }) => entry.id)).size).toBe(1);
  });

  test("--dry-run stores nothing, and a frozen folder leaves no file behind", async () => {
    const before = await countSubmissions();
    const TMPDIR = folder();
    const check = await json(["submit", BASELINE, ...STARTER, "--dry-run", "--track", "laptop"], { TMPDIR });
    expect(check).toMatchObject({ manifest: { name: "hand-in-baseline" }, runCount: 15 });
    expect(await countSubmissions()).toBe(before);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test("a repeated --idempotency-key gives the first submission, or a conflict", async () => {
    const args = ["submit", BASELINE, ...STARTER, "--idempotency-key", "build-7"];
    const { id } = await json([...args, "--smoke"]);
    expect((await run([...args, "--smoke"])).stdout).toContain(`\n${portal.url}/submissions/${id}\n`);
    expectError(await run(args), 1, id);
  });

  test("a reply that is lost on the way does not make a second submission", async () => {
    const accepted = [];
    const proxy = await serve(async (request, response) => {
      const { method, url, headers } = request;
      const body = method === "POST" ? await buffer(request) : undefined;
      const answer = await (await fetch(portal.url + url, { method, headers, body })).json();
      if (body && accepted.push(answer.id) === 1) request.socket.destroy();
      else reply(response, answer);
    });
    const { id } = await json(["submit", BASELINE, ...STARTER, "--smoke"], { ASSAY_URL: proxy.url });
    expect(accepted).toEqual([id, id]);
  });

  test("a failed run is a result, and what its agent wrote cannot control the terminal", async (context) => {
    needsSandbox(context);
    const noisy = agent("noisy", String.raw`printf '\033]0;title\007\033[31mred\033[0m\nno newline'; exit 3`);
    const { id, ...ended } = await json(["submit", noisy, ...STARTER, "--smoke", "--private", "--wait"]);
    expect(ended).toMatchObject({
      status: "finished",
      entry: { visibility: "private" },
      runs: [{ id: expect.any(String), task: "bird-strikes", status: "failed", score: null }],
    });
    const { stdout } = await run(["logs", id]);
    expect(stdout).toContain("[bird-strikes #1 agent] red\n[bird-strikes #1 agent] no newline\n");
    expectError(await run(["status", id], { ASSAY_TOKEN: "" }), 2, /No token was sent/);
  });

  test("what can be refused here is refused before anything is sent", async () => {
    const { url, requests } = await refusing(500);
    const oversize = file("big.zip", "");
    truncateSync(oversize, AGENT_LIMITS.maxUploadBytes + 1);
    const linked = agent("linked", "true");
    symlinkSync("../outside", path.join(linked, "way-out"));

    for (const [given, cause] of [
      [path.join(scratch, "missing"), /does not exist/],
      [oversize, /over the limit of 100 MB/],
      [linked, /way-out/],
      [folder({ "main.sh": "true" }), /agent\.toml/],
      [folder({ "agent.toml": 'name = "idle"' }), /command: is required/],
    ]) {
      expectError(await run(["submit", given, ...STARTER], { ASSAY_URL: url }), 2, cause);
    }
    expect(requests).toEqual([]);
  });
});

test("--wait and --follow outlast a restart of the portal, and end when the runs are cancelled", async (context) => {
  needsSandbox(context);
  const start = (args) => {
    const command = spawnAssay(args, { env: admin });
    onTestFinished(() => command.kill());
    return command;
  };
  const sleeper = agent("sleeper", "echo asleep; sleep 600");
  const waiting = start(["submit", sleeper, ...STARTER, "--smoke", "--wait", "--json"]);
  const [page] = await waiting.waitForOutput(/http\S+(?=\n)/);
  const following = start(["logs", page, "--follow"]);
  await following.waitForOutput(/agent\] asleep/);

  await portal.stop();
  await Promise.all([waiting, following].map((command) => command.waitForOutput(/Lost the portal/)));
  expectError(await run(["status", page]), 1, /Cannot reach .*refused/);
  await startAgain();

  const { id, status } = await json(["cancel", page]);
  const [waited, followed] = await Promise.all([waiting.done, following.done]);
  expect([status, waited.status, followed.status]).toEqual(["cancelled", 0, 0]);
  expect(JSON.parse(waited.stdout)).toMatchObject({ id, status: "cancelled" });
  expect(followed.stdout.match(/#1 agent\] asleep/g)).toHaveLength(1);
});
