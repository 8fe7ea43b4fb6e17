import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { NO_TOKENS } from "@/runner/gateway/testing/provider";
import { AGENTS, INSTALLED } from "./programs";
import { startRig, until } from "./rig";

// The first run of each agent downloads and installs it.
vi.setConfig({ testTimeout: 900_000, hookTimeout: 1_800_000 });

const HAND_IN = "node kit/run.mjs && sh /agent/status.sh; echo handed-in-$((6 * 7))";

let rig;
beforeAll(async () => {
  rig = await startRig(INSTALLED);
});
afterAll(() => rig?.close());

/** Submits the agent, and answers its calls with `turns` in order, and then with the last of them. */
async function start({ slug, model, api }, turns) {
  const { provider } = rig;
  Object.assign(provider, { requests: [], bills: [], served: { ...NO_TOKENS } });
  provider.script = ({ index }) => {
    const kinds = api === "messages" ? { cacheWrite: 70 + index, cacheWriteHour: 11 } : { reasoning: 13 };
    const turn = turns[index] ?? turns.at(-1);
    return { ...turn, tokens: { input: 400 + index, cacheRead: 300, output: 90, ...kinds, ...turn.tokens } };
  };
  return rig.submit(slug, model);
}

/** Whatever else happened, the run is graded, and is charged for just what the provider served. */
async function ending({ model }, id) {
  await until(() => rig.hasEnded(id));
  const run = await rig.api("GET /runs/{id}", { params: { id } });
  const log = await rig.logOf(id);
  const { served, bills, errors, requests } = rig.provider;
  expect(errors).toEqual([]);
  expect(run.status, log).toBe("graded");
  expect(
    run.subtasks.map(({ complete }) => complete),
    log,
  ).not.toContain(false);
  expect(run.spending).toMatchObject({ calls: bills.length, estimatedCalls: 0, tokens: served });
  expect(new Set(bills.map((bill) => bill.model))).toEqual(new Set([model.split("/")[1]]));
  expect(log + requests.map(({ text }) => text).join()).not.toContain(rig.key);
  const [account] = (await rig.api("GET /runs/{id}/trajectory", { params: { id } })).accounts;
  expect(account.costNanoUsd).toBe(run.spending.costNanoUsd);
  return { run, log, requests, account, reason: run.attempts.at(-1).agentEnd.reason };
}

describe.each(AGENTS)("$slug with $model", (agent) => {
  test("finishes a starter task, and the metered usage equals what was served", async () => {
    const first = { ...agent.shell(HAND_IN), text: "First the baseline.", reasoning: "It is safe." };
    const id = await start(agent, [first, agent.finish]);
    const { run, log, requests, account, reason } = await ending(agent, id);

    expect(reason, log).toBe("finished");
    expect(requests.map(({ api }) => api)).toEqual([agent.api, agent.api]);
    expect(requests[0].text).toContain(run.title);
    expect(requests[1].toolResults.join()).toMatch(/handed-in-42/);
    if (agent.slug !== "researcher") expect(requests[1].toolResults.join()).toContain("secondsLeft");
    expect(log).toContain("handed-in-42");

    const { items } = await rig.api("GET /prices", {
      query: { provider: agent.model.split("/")[0], limit: 200 },
    });
    const { price } = items.find(({ id }) => id === agent.model);
    const kinds = ["input", "cacheRead", "cacheWrite", "cacheWriteHour", "output"];
    const dollars = kinds.reduce(
      (sum, kind) => sum + (rig.provider.served[kind] * (price[kind] ?? 0)) / 1e6,
      0,
    );
    expect(run.spending.costNanoUsd / 1e9).toBeCloseTo(dollars, 8);

    const { steps } = await rig.api("GET /runs/{id}/trajectory/steps", {
      params: { id },
      query: { q: "handed-in-42" },
    });
    expect(steps).toMatchObject([{ source: "agent" }]);
    expect(account.conversations).toBe(1);
  });

  test("goes on after its runner is killed", async () => {
    const id = await start(agent, [
      { ...agent.shell(HAND_IN), text: "An early thought." },
      agent.shell("touch training; sleep 3000"),
      agent.shell("ls predictions"),
      agent.finish,
    ]);
    await until(async () => rig.workspaceHas("training") || (await rig.hasEnded(id)));
    await rig.crashRunner();
    const { run, log, requests, reason } = await ending(agent, id);

    expect(reason, log).toBe("finished");
    expect(run.attempts).toMatchObject([{ restarts: 1 }]);
    expect(requests[2].text).toContain("now goes on");
    expect(requests[2].text.includes("An early thought.")).toBe(agent.remembers);
    expect(requests[3].toolResults.at(-1)).toContain(".csv");
  });

  test("is stopped by its cap, and still graded", async () => {
    const dear = { ...agent.shell("true"), tokens: { output: 30_000 } };
    const { run, log, reason } = await ending(agent, await start(agent, [agent.shell(HAND_IN), dear]));
    expect(reason, log).toBe("budget-limit");
    expect(run.spending.costNanoUsd / 1e9).toBeLessThanOrEqual(run.limits.budgetUsd);
  });

  test.runIf(agent.remembers)("shortens a full context through the gateway", async () => {
    const full = { ...agent.shell(HAND_IN), text: "An early thought.", tokens: { cacheRead: 990_000 } };
    const id = await start(agent, [
      agent.shell("true"),
      full,
      { text: "<summary>My summary.</summary>" },
      agent.finish,
    ]);
    const { log, requests, reason } = await ending(agent, id);
    expect(reason, log).toBe("finished");
    expect(requests).toHaveLength(4);
    expect(requests[3].text).toContain("My summary.");
  });
});
