import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "smol-toml";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { isFinal } from "@/lib/contracts/status";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { readCheckout } from "@/lib/formats/checkouts";
import { ownPath } from "@/lib/server/root";
import { findingsOf } from "@/lib/services/findings/read";
import { ok } from "@/lib/services/testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "@/lib/services/testing/fixtures";
import { offerJudges } from "@/lib/services/testing/judges";
import { usePortal } from "@/lib/services/testing/portal";
import { realRunner } from "@/lib/services/testing/real-runner";
import { FAULTS } from "@/runner/gateway/testing/provider";
import { runTask } from "@/runner/local";
import { startPackageIndex } from "./package-index";
import { AGENTS, INSTALLED } from "./programs";
import { until } from "./rig";

vi.setConfig({ testTimeout: 900_000, hookTimeout: 1_800_000 });

const PRICE = { input: 1, output: 5, cacheRead: 0.1, maxInputTokens: 1_000_000, maxOutputTokens: 64_000 };
const self_review = { criteria: "Is it bold?", pass: 8 };
const stages = [
  { slug: "idea", title: "Idea", instruction: "Have an idea.", leaves: ["idea"], self_review },
  { slug: "answer", title: "Answer", instruction: "Answer it.", leaves: ["answer"] },
];

const portal = usePortal();
let index;
beforeAll(async () => void (index = await startPackageIndex(INSTALLED)));
afterAll(() => index?.close());

function archiveOf({ slug, model }) {
  const dir = ownPath("agents", slug);
  const files = Object.fromEntries(
    readdirSync(dir).map((name) => [name, readFileSync(path.join(dir, name), "utf8")]),
  );
  return tarGz({
    ...files,
    "agent.toml": `${files["agent.toml"]}models = ["${model}"]\nsecrets = ["${usualKeyName(providerOf(model))}"]\n`,
  });
}

test.each(AGENTS)(
  "$slug with $model goes through stages unchanged, and past a stop of its runner",
  async (agent) => {
    const { shell, finish } = agent;
    const turns = [
      ...[{ ...shell("echo timid > idea"), text: "A first thought." }, finish],
      ...[shell(`echo '{"score": 2, "feedback": "Be bolder."}' > $ASSAY_LOGS/self-review.json`), finish],
      ...[shell("echo bold > idea"), finish],
      ...[
        { ...shell("echo 0.8 > answer"), text: "A late thought." },
        shell("sleep 3000"),
        shell("cat idea"),
        finish,
      ],
    ];
    const { provider, variables } = await offerJudges(portal, [agent.model], ({ index }) => turns[index], {
      price: PRICE,
    });
    const limits = {
      time_sec: 7200,
      budget_usd: 20,
      cpus: 2,
      memory_mb: 4096,
      disk_mb: 2048,
      processes: 1024,
    };
    await addBenchmark(portal.ctx, {
      tasks: { only: taskFiles({ assay: { stages } }) },
      tracks: [{ ...TRACK, ...limits }],
      runs_per_task: 1,
    });
    const runner = await realRunner(portal, { ...index.settings, ...variables });
    const lab = portal.maintainer;
    const { runs } = await ok(lab.submit(archiveOf(agent)));
    const read = (part = "") => lab.read(`/runs/${runs[0].id}${part}`);
    await until(async () => provider.requests.length === 8 || isFinal((await read()).status));
    await runner.restart();
    await until(async () => isFinal((await read()).status));

    const run = await read();
    const log = String(await read("/logs/download"));
    expect(run, log).toMatchObject({ status: "graded", score: 0.8, spending: { calls: turns.length } });
    expect(run.attempts.map(({ agentEnd }) => agentEnd?.reason)).toEqual([undefined, "finished"]);

    const texts = provider.requests.map(({ text }) => text);
    const titles = [
      "1 of 2, Idea",
      "1 of 2, Idea: self-review 1",
      "1 of 2, Idea: revision 1",
      "2 of 2, Answer",
    ];
    for (const [turn, title] of titles.entries())
      expect(texts[2 * turn].match(/(?<=# Now: Stage )[^\\]+/g)).toEqual([title]);
    expect(texts[4]).toContain("Be bolder.");
    expect(texts.slice(2).join()).not.toContain("A first thought.");
    expect(texts[8]).toContain("now goes on");
    expect(texts[8].includes("A late thought.")).toBe(agent.remembers);
    expect(provider.requests[9].toolResults.at(-1)).toContain("bold");

    const [{ turns: taken }] = await findingsOf(portal.ctx, run.id, "stage");
    expect(taken.map(({ ended }) => ended)).toEqual(Array(4).fill("finished"));
    const { accounts } = await read("/trajectory");
    expect(accounts[0].costNanoUsd).toBe(run.spending.costNanoUsd);
    for (const title of titles)
      expect((await read(`/trajectory/steps?${new URLSearchParams({ q: title })}`)).steps).not.toEqual([]);
  },
);

test("one budget pays for all turns, a pause keeps the turn, and an extension goes on at the stage that it ended in", async () => {
  const price = { input: 0, output: 1000, maxInputTokens: 1000, maxOutputTokens: 100 };
  const limited = { ...FAULTS.rateLimit, headers: { "retry-after": "60" } };
  const script = ({ index }) => ({
    fault: index >= 1 && index <= 4 ? limited : undefined,
    tokens: { input: 5, output: 100 },
  });
  const { variables } = await offerJudges(portal, ["openai/m"], script, { price });
  const last = { slug: "last", title: "Last", instruction: "End." };
  await addBenchmark(portal.ctx, {
    tasks: { only: taskFiles({ assay: { stages: [...stages, last] } }) },
    tracks: [
      { ...TRACK, budget_usd: 0.25 },
      { ...TRACK, slug: "longer", extends: TRACK.slug, time_sec: 1200, budget_usd: 1 },
    ],
    runs_per_task: 1,
  });
  await realRunner(portal, variables, { hurry: 100 });
  const source = `
    import fs from "node:fs";
    const { env } = process;
    console.log(">", env.ASSAY_STAGE, env.ASSAY_STEP, env.ASSAY_BUDGET_USD, env.ASSAY_RESUMED ?? "fresh");
    const reply = await fetch(env.OPENAI_BASE_URL + "/chat/completions", {
      method: "POST",
      headers: { authorization: "Bearer " + env.OPENAI_API_KEY },
      body: JSON.stringify({ model: "m", max_tokens: 100, messages: [{ role: "user", content: "Go on" }] }),
    });
    if (env.ASSAY_STEP === "work") fs.writeFileSync("/app/idea", "bold");
    if (env.ASSAY_STEP === "work") fs.writeFileSync("/app/answer", reply.ok ? "0.9" : "0.1");`;
  const manifest = {
    command: "node --input-type=module < run.sh",
    model: "openai/m",
    secrets: ["OPENAI_API_KEY"],
  };
  const lab = portal.maintainer;
  async function outcomeOf({ runs: [{ id }] }) {
    await until(async () => isFinal((await lab.read(`/runs/${id}`)).status));
    const { score, attempts } = await lab.read(`/runs/${id}`);
    const log = String(await lab.read(`/runs/${id}/logs/download`));
    return {
      score,
      log,
      ends: attempts.map(({ agentEnd }) => agentEnd.reason),
      turns: log.match(/(?<=> ).*/g),
    };
  }

  const first = await ok(lab.submit(agentArchive("caller", source, manifest)));
  expect(await outcomeOf(first)).toEqual({
    score: 0.1,
    log: expect.stringMatching(/self-review 1[^]*Paused[^]*The pause is over[^]*Stage 2/),
    ends: ["budget-limit"],
    turns: ["idea work 0.25 fresh", "idea self-review 0.15 fresh", "answer work 0.05 fresh"],
  });
  expect(await outcomeOf(await ok(lab.post(`/submissions/${first.id}/extend`)))).toMatchObject({
    score: 0.9,
    ends: ["finished"],
    turns: ["answer work 0.8 1", "last work 0.7 fresh"],
  });
});

test.each(["baseline", "search", "overfit"])(
  "the example agent %s scores in stages as it does without",
  async (name) => {
    const catalog = ownPath("catalog");
    const {
      tasks: [{ dir }],
    } = await readCheckout({ dir: path.join(catalog, "starter"), scratch: tempDir(), catalog }, {});
    const run = () =>
      runTask({
        source: { dir, catalog },
        agent: ownPath("examples/agents", name),
        seed: 1,
        limits: { timeSec: 3600 },
        variables: { ASSAY_SANDBOX: "bubblewrap" },
      });
    const plain = await run();
    const staged = stages.map((stage) => ({ ...stage, leaves: ["predictions"] }));
    appendFileSync(
      path.join(dir, "task.toml"),
      `\n${stringify({ metadata: { assay: { stages: staged } } })}`,
    );
    const report = await run();
    expect(report).toMatchObject({ status: "graded", score: plain.score, agentEnd: { reason: "finished" } });
    expect(report.taskVersion).not.toBe(plain.taskVersion);
  },
);
