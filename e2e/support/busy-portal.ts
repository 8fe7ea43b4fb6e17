import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { createApi } from "../../lib/client/api";
import { PROTOCOL } from "../../lib/contracts/hello";
import { read } from "../../lib/formats/results/testing/files";
import { LATEX, paperFolder, review } from "../../lib/formats/results/testing/folders";
import { assay } from "../../test/support/portal";
import { agentFiles, zipOf } from "./agents";
import { fillBoard, HOSTILE } from "./filled-board";
import { button, link, signInByConsole } from "./people";
import { startScriptedRunner } from "./scripted-runner";
import { LEAVE_TRAJECTORY } from "./trajectory-steps";

const MODEL = "scripted/judge";
const JUDGE = { role: "judge", model: MODEL, prompt: "a".repeat(64) };

const FINDINGS = {
  rubric: [
    { kind: "leaf", key: "1.1", grade: 1, problem: null, reason: HOSTILE.agent },
    { kind: "leaf", key: "1.2", grade: null, problem: "timed-out", reason: "No reply." },
  ].map((leaf) => ({
    ...leaf,
    judge: JUDGE,
    files: [],
    evidence: [{ file: "a.py", line: 2, quote: HOSTILE.lab }],
  })),
  review: [
    {
      kind: "paper",
      key: "",
      title: HOSTILE.agent,
      source: "paper.tex",
      pdf: null,
      format: "latex",
      text: LATEX,
    },
    {
      ...{ kind: "review", key: "1", judge: JUDGE, overall: 6, problem: null, dimensions: { novelty: 5 } },
      ...{
        summary: HOSTILE.lab,
        strengths: ["It is short."],
        weaknesses: ["One seed."],
        files: ["exp/run.log"],
      },
    },
    {
      kind: "numbers",
      key: "",
      total: 1,
      numbers: [{ written: "0.42", line: 5, context: "took 0.42 s", found: null }],
    },
    {
      ...{ kind: "references", key: "", total: 1 },
      references: [{ cited: HOSTILE.agent, verdict: "not-found", detail: "No service has it.", url: null }],
    },
  ],
};

async function push({ url, adminToken }, ...args) {
  const pushed = await assay(["benchmark", "push", ...args], {
    env: { ASSAY_URL: url, ASSAY_TOKEN: adminToken },
  });
  expect(pushed.status, pushed.stderr).toBe(0);
}

const submit = async (api, name, script, query) =>
  (await api("POST /submissions", { archive: new Blob([zipOf(agentFiles(name, script))]), query })).runs[0]
    .id;

/** A run that the detectors flag, and that left a trajectory. */
async function addFlagged(portal, api, lab) {
  await push(portal, "examples/cheats/cheatable");
  const cheat = readFileSync("examples/cheats/agents/picked-seeds/main.sh", "utf8");
  const id = await submit(api, "picker", `${LEAVE_TRAJECTORY}\n${cheat}`, { benchmark: "cheatable", lab });
  const reviewed = () => api("GET /runs/{id}/review", { params: { id } });
  await expect.poll(async () => (await reviewed()).scan, { timeout: 600_000 }).not.toBeNull();
  const { source, chunk } = (await reviewed()).flags
    .flatMap(({ evidence }) => evidence)
    .find(({ kind }) => kind === "log");
  return { flagged: id, cited: `source=${source}&chunk=${chunk}` };
}

/** A run of each sample that models grade, part graded and then paused, and one that no runner can take. */
async function addJudged(portal, api, lab) {
  const price = { input: 0, output: 0, maxInputTokens: 9000, maxOutputTokens: 900 };
  await api("PUT /prices", { body: { id: MODEL, price } });
  await push(portal, "examples/benchmarks/rubric", "--judge", MODEL);
  await push(portal, "examples/benchmarks/review", "--judge", MODEL, "--manuscript-reviewer", MODEL);
  const registered = await api("POST /runners", { body: { name: HOSTILE.agent } });
  const runner = await startScriptedRunner(portal.url, registered, {
    protocol: PROTOCOL,
    providers: ["scripted"],
  });
  const runs = {};
  try {
    for (const [benchmark, findings] of Object.entries(FINDINGS)) {
      runs[benchmark] = await submit(api, "judged", "true", { benchmark, lab });
      await runner.startNext();
      for (const finding of findings) await runner.send("run.found", { finding });
      const detail = "No credit is left.";
      await runner.send("run.finished", { status: "infrastructure", needsLab: true, detail, timings: {} });
    }
    await api("PATCH /runners/{id}", { params: registered, body: { drained: true } });
  } finally {
    await runner.stop();
  }
  await submit(api, "waiting", "true", { benchmark: "rubric", lab });
  return runs;
}

async function addPaper(api, lab) {
  const { format, entries } = await read(
    paperFolder("scribe/causal_learning_trial1", [review("Al", 6), review("Bo", null, { scores: {} })]),
  );
  const body = { benchmark: "researcharena", lab, results: { format, entries } };
  return (await api("POST /imports", { body })).entries[0].id;
}

/** Signs `page` in as a new member of the lab, who proposes a task. */
async function addMember(portal, api, lab, page) {
  const email = `${"member".repeat(10)}@lab.test`;
  const invitation = await api("POST /labs/{slug}/invitations", { params: { slug: lab }, body: { email } });
  await page.goto(invitation.link);
  await link(page, "Sign in to join").click();
  await signInByConsole(page, portal, email);
  await button(page, "Join the lab").click();
  await page.waitForURL(/\/labs\//);
  const proposed = await page.request.post(`${portal.url}/api/v1/task-proposals`, {
    headers: { origin: portal.url },
    data: { benchmark: "starter", task: "offered", note: HOSTILE.agent },
  });
  expect(proposed.status(), await proposed.text()).toBe(201);
  return (await proposed.json()).id;
}

async function addCheckedDraft(api) {
  const { id, hash } = await api("POST /task-drafts", { body: { benchmark: "starter", task: "drafted" } });
  await api("POST /task-drafts/{id}/check", { params: { id }, body: { hash } });
  const check = async () => (await api("GET /task-drafts/{id}", { params: { id } })).check;
  await expect.poll(check, { timeout: 600_000 }).toBe("passed");
  return id;
}

/** Gives every page of a portal something to show. `memberPage` is left signed in as a member of the lab. */
export async function fillPortal(portal, memberPage) {
  const api = createApi({ url: portal.url, token: portal.adminToken });
  const filled = await fillBoard(portal);
  const { slug } = filled.lab;
  await api("PUT /labs/{slug}/secrets/{name}", {
    params: { slug, name: "K".repeat(60) },
    body: { value: "a value for a test" },
  });
  const { id: correction } = await api("POST /benchmarks/{slug}/corrections", {
    params: { slug: "starter" },
    body: { rules: { normalization: "gap", floor: -50 } },
  });
  const { entry, runs, tasks } = filled.submissions[HOSTILE.agent];
  return {
    ...filled,
    ...{ entry: entry.id, run: runs[0].id, task: tasks[0].task },
    correction,
    draft: await addCheckedDraft(api),
    ...(await addFlagged(portal, api, slug)),
    judged: await addJudged(portal, api, slug),
    paperEntry: await addPaper(api, slug),
    proposal: await addMember(portal, api, slug, memberPage),
  };
}
