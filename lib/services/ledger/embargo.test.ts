import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "@/cli/testing/run-command";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { embedQuerySchema } from "@/lib/contracts/api/exports";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { openReviewLink } from "@/lib/http/review-links";
import { embedBoard } from "../exports/board";
import { caller, ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { upkeepRounds } from "../upkeep/rounds";

const portal = usePortal();
const SCORE = 0.987654;

/** To the second, as a person gives it. */
const after = (seconds) =>
  `${new Date(portal.ctx.clock.now().getTime() + seconds * 1000).toISOString().slice(0, 19)}Z`;
const upkeep = () => upkeepRounds(portal.ctx)();
const asText = (body) => (Buffer.isBuffer(body) ? body.toString() : JSON.stringify(body));

async function scene() {
  await addBenchmark(portal.ctx, {
    runs_per_task: 1,
    default_stat: "mean",
    tracks: [TRACK, { ...TRACK, slug: "other" }],
  });
  const runner = await scriptedRunner(portal);
  const lab = await portal.lab("northlab");
  const secret = await ok(lab.submit(agentArchive("under-wraps"), { embargoUntil: after(3600) }));
  await runner.complete(SCORE);
  const path = `/entries/${secret.entry.id}`;
  const embargo = (until) => lab.put(`${path}/embargo`, { until });
  return { runner, lab, secret, path, embargo };
}

/** Every public GET of the API whose path these values can fill. */
async function readEverything(who, values) {
  const replies = new Map();
  for (const { method, access, path } of Object.values(endpoints)) {
    const known = { slug: "bench", task: "only", number: 1, id: values[path.split("/")[1]] };
    const address = path.replace(/\{(\w+)\}/g, (_, name) => known[name]);
    if (method !== "GET" || access !== "public" || address.includes("undefined")) continue;
    replies.set(address, await who.get(address));
  }
  return replies;
}

const idsOf = ({ id, entry, runs }) => ({ entries: entry.id, submissions: id, runs: runs[0].id });

test("field case 26: an embargoed best score is in no reply, export, badge, embed or rank, until its time", async () => {
  const { runner, lab, secret } = await scene();
  const open = await ok(lab.submit(agentArchive("open")));
  await runner.complete(0.5);
  async function published() {
    const snapshots = (await ok(lab.post("/benchmarks/bench/snapshots", {}))).id;
    const replies = await readEverything(portal.visitor, { ...idsOf(open), snapshots });
    expect([...replies.values()].filter(({ status }) => status === 200).length).toBeGreaterThan(20);
    const embed = await embedBoard(portal.ctx, "bench", embedQuerySchema.parse({}));
    return [embed, ...[...replies.values()].map(({ body }) => asText(body))].join("\n");
  }
  const traces = ["under-wraps", secret.entry.id, String(SCORE), "#1 of 2"];
  const rankOfOpen = async () => (await portal.visitor.read(`/entries/${open.entry.id}`)).row.rank;

  portal.pass(3598);
  await upkeep();
  const before = await published();
  expect(traces.filter((trace) => before.includes(trace))).toEqual([]);
  expect(await rankOfOpen()).toBe(1);
  for (const [address, { status }] of await readEverything(portal.visitor, idsOf(secret)))
    if (/^\/(entries|submissions|runs)\//.test(address)) expect([400, 404], address).toContain(status);
  for (const address of [
    `badge.svg?entry=${secret.entry.id}`,
    `compare?entries=${secret.entry.id},reference`,
  ])
    expect(await portal.visitor.get(`/benchmarks/bench/${address}`)).toMatchObject(refused(404));

  portal.pass(2);
  await upkeep();
  expect(await rankOfOpen()).toBe(2);
  const later = await published();
  expect(traces.filter((trace) => !later.includes(trace))).toEqual([]);
});

test("an embargo can be moved or dropped, outlasts more runs, ends with a withdrawal, and is never in the past", async () => {
  const { runner, lab, path, embargo } = await scene();
  const state = async () => {
    await upkeep();
    const { visibility, embargoUntil } = await lab.read(path);
    return [visibility, embargoUntil];
  };
  const before = await portal.stored();
  for (const [until, detail] of [
    [after(-1), /has passed/],
    [after(731 * 86_400), /at most 730 days/],
    [after(60).slice(0, -1), /needs its zone/],
  ]) {
    expect(await embargo(until)).toMatchObject(refused(400, detail));
    expect(await lab.submit(agentArchive("other"), { embargoUntil: until })).toMatchObject(
      refused(400, detail),
    );
  }
  expect(await portal.stored()).toEqual(before);

  const day = after(86_400 * 3).slice(0, 10);
  const twin = await ok(
    lab.submit(agentArchive("under-wraps"), { track: "other", embargoUntil: after(3600) }),
  );
  await runner.complete(0.5);
  await ok(embargo(`${day}T00:00-03:00`));
  const more = await ok(lab.submit(agentArchive("under-wraps")));
  await runner.complete(0.5);
  expect(more.notices.join(" ")).toContain(`becomes public at ${day} 03:00 UTC`);
  portal.pass(3600);
  expect(await state()).toEqual(["private", `${day}T03:00:00.000Z`]);
  expect(await portal.visitor.get(`/entries/${twin.entry.id}`)).toMatchObject(refused(404));

  await ok(embargo(null));
  expect(await state()).toEqual(["private", null]);
  await ok(embargo(after(10)));
  await ok(lab.post(`${path}/withdraw`, {}));
  portal.pass(10);
  expect(await state()).toEqual(["private", null]);

  await ok(lab.post(`${path}/restore`));
  await ok(embargo(after(10)));
  await ok(lab.post(`${path}/publish`));
  expect(await state()).toEqual(["public", null]);
  expect(await embargo(after(10))).toMatchObject(refused(409, /already public/));
  expect((await portal.visitor.read("/benchmarks/bench/leaderboard")).withdrawn).toBeUndefined();
});

test("the command line submits under embargo, shows an entry, moves its embargo, declares its cut-off and withdraws it", async () => {
  const { lab, secret, path } = await scene();
  vi.stubEnv("ASSAY_URL", portal.url);
  vi.stubEnv("ASSAY_TOKEN", (await ok(lab.post("/labs/northlab/tokens", { name: "ci" }))).token);
  onTestFinished(() => vi.unstubAllEnvs());
  const day = after(86_400 * 3).slice(0, 10);
  const archive = join(folderOf({ "agent.tar.gz": agentArchive("by-command") }), "agent.tar.gz");
  const flags = ["--embargo-until", `${day}T09:00-03:00`, "--training-cutoff", "2024-05"];
  const submit = (...more) => runCommand("submit", archive, "--benchmark", "bench", ...flags, ...more);
  expect((await submit("--dry-run")).stdout).toMatch(
    new RegExp(`private\nEmbargo +Public from ${day} 12:00 UTC\nCut-off +2024-05\nLedger .* 1 other entry`),
  );
  expect((await submit()).stdout).toContain(`private until ${day} 12:00 UTC`);
  const [newest] = (await lab.read("/submissions")).items;
  expect(await lab.read(`/entries/${newest.entry.id}`)).toMatchObject({
    visibility: "private",
    embargoUntil: `${day}T12:00:00.000Z`,
    trainingCutoff: "2024-05",
  });

  const entry = async (verb, ...args) => (await runCommand("entry", verb, portal.url + path, ...args)).stdout;
  expect(await entry("embargo", `${day} 09:00 -03:00`)).toContain(`private until ${day} 12:00 UTC`);
  expect(await entry("embargo", "none")).toMatch(/^State +private$/m);
  expect(await entry("cutoff", "2024-06")).toMatch(/^Cut-off +2024-06$/m);
  expect(await entry("publish")).toMatch(/^Rank +1$/m);
  expect(await entry("withdraw", "--reason", "A bug")).toMatch(/^State +public, withdrawn$/m);
  expect(await entry("restore")).toContain("1 registered, 1 counted, 0 retries");
  expect(JSON.parse(await entry("show", "--json"))).toMatchObject({
    id: secret.entry.id,
    ledger: { withdrawals: [{ reason: "A bug" }] },
  });
});

test("a reviewers' link shows one entry as the public will see it, changes nothing, and ends when it is revoked", async () => {
  const { lab, secret, path } = await scene();
  const another = await ok(lab.submit(agentArchive("another"), { private: "true" }));
  async function follow({ link }, cookie = "") {
    const params = Promise.resolve({ token: link.split("/").at(-1) });
    const { headers } = await openReviewLink(new Request(link, { headers: { cookie } }), { params });
    return { to: headers.get("location"), cookie: headers.get("set-cookie")?.split(";")[0] };
  }
  const made = await ok(lab.post(`${path}/review-links`, { label: "Venue", anonymous: true }));
  expect(JSON.stringify(await portal.stored())).not.toContain(made.link.split("/").at(-1));
  const { to, cookie } = await follow(made);
  expect(to).toBe(path);
  const reviewer = caller(portal.url, { cookie });

  const seen = await readEverything(reviewer, idsOf(secret));
  expect(seen.get(path).body).toMatchObject({ canManage: false, row: { score: SCORE, rank: null } });
  expect([...seen.values()].map(({ body }) => asText(body)).join()).not.toContain("northlab");
  expect(seen.get(`/runs/${secret.runs[0].id}`).status).toBe(200);
  expect(seen.get(`/submissions/${secret.id}/agent`).status).toBe(404);
  expect(seen.get("/benchmarks/bench/leaderboard").body.entries).toEqual([]);
  expect(await reviewer.get(`/entries/${another.entry.id}`)).toMatchObject(refused(404));

  const rival = await portal.lab("rival");
  const signedIn = caller(portal.url, { ...rival.headers, cookie: `${rival.headers.cookie}; ${cookie}` });
  for (const act of ["publish", "withdraw", "restore", "review-links"])
    expect(
      (await signedIn.post(`${path}/${act}`, act === "review-links" ? { label: "x" } : {})).status,
      act,
    ).toBe(403);

  const second = await ok(lab.post(`/entries/${another.entry.id}/review-links`, { label: "Named" }));
  const both = caller(portal.url, { cookie: (await follow(second, cookie)).cookie });
  await both.read(path);
  await ok(lab.delete(`${path}/review-links/${made.id}`));
  expect(await both.get(path)).toMatchObject(refused(404));
  expect((await both.read(`/entries/${another.entry.id}`)).row.lab.slug).toBe("northlab");
  expect(await follow(made)).toEqual({ to: "/reviewers", cookie: undefined });

  await ok(lab.post(`${path}/publish`));
  const statuses = (replies) => [...replies].map(([address, { status }]) => [address, status]);
  expect(statuses(seen)).toEqual(statuses(await readEverything(portal.visitor, idsOf(secret))));
});
