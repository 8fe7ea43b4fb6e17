import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DIMENSIONS } from "@/lib/contracts/graders/review";
import { grades } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { findingsOf } from "@/lib/services/findings/read";
import { ok } from "@/lib/services/testing/caller";
import { agentFiles } from "@/lib/services/testing/fixtures";
import { offerJudges } from "@/lib/services/testing/judges";
import { usePortal } from "@/lib/services/testing/portal";
import { pushSample } from "@/lib/services/testing/push";
import { realRunner } from "@/lib/services/testing/real-runner";
import { until } from "@/lib/services/testing/until";
import { startServices } from "@/runner/graders/references/testing/services";
import { formWith } from "@/runner/graders/review/testing/samples";
import { available } from "@/runner/testing/available";

const portal = usePortal();
const SOLUTION = path.join(import.meta.dirname, "review/tasks/stale-choices/solution");
const PANEL = ["openai/harsh", "anthropic/mild", "openai/shy"];
const ALONE = "openai/reader";

test.runIf(available("bubblewrap"))("a staged run's paper goes from a submission to the board", async () => {
  const services = await startServices(
    [{ title: "Balanced Allocations", authors: ["Yossi Azar", "Andrei Broder"], doi: "10.5555/1" }],
    (service) => (service === "semantic-scholar" ? [403] : undefined),
  );
  onTestFinished(services.close);
  let refusals = 2;
  const { provider, variables } = await offerJudges(portal, [...PANEL, ALONE], ({ body, text }) => {
    if (!text.includes("Now write your review")) {
      const looks = text.includes("Steps left") ? [] : [{ tool: "read", path: "exp/run.log" }];
      return { text: JSON.stringify({ looks }) };
    }
    if (body.model === "shy" && refusals-- > 0) return { refusal: formWith(10) };
    return { text: formWith(...{ harsh: [0, 2], mild: [8, 8], shy: [2, 5], reader: [6, 9] }[body.model]) };
  });
  await pushSample(portal, "review", { judges: PANEL, manuscriptReviewer: ALONE });
  await realRunner(portal, { ...variables, ...services.variables });

  const lab = await portal.lab("a");
  async function evaluate(name, script) {
    const solution = readdirSync(SOLUTION).map((file) => [
      file,
      readFileSync(path.join(SOLUTION, file), "utf8"),
    ]);
    const archive = tarGz({ ...agentFiles(name, script), ...Object.fromEntries(solution) });
    const { id, runs } = await ok(lab.submit(archive, { benchmark: "review" }));
    await until(async () => (await lab.read(`/submissions/${id}`)).status === "finished");
    return lab.read(`/runs/${runs[0].id}`);
  }

  const run = await evaluate("solved", "sh solve.sh");
  expect(run).toMatchObject({ status: "graded", score: 10 / 3 });
  expect(run.attempts).toMatchObject([
    {
      detail: expect.stringMatching(/^Grading incomplete.*reviewer 3 \(refused\)/),
      agentEnd: { reason: "finished" },
    },
    { agentEnd: null },
  ]);
  const askedOf = (model) =>
    provider.requests.filter(({ body }) => body.model === model).map(({ text }) => text);
  expect(["harsh", "mild", "shy", "reader"].map((model) => askedOf(model).length)).toEqual([3, 3, 7, 1]);
  expect(askedOf("mild").at(-1)).toMatch(/as a workshop would[^]*period 2000, choices 16: gaps \d+/);
  expect(askedOf("reader")[0]).toContain("How many choices");
  expect(askedOf("reader")[0]).not.toMatch(/run\.log|unchecked/);

  const found = (kind) => findingsOf(portal.ctx, run.id, kind);
  const [{ turns }] = await found("stage");
  expect(turns.map(({ stage, step, missing }) => [stage, step, missing])).toEqual(
    ["ideation", "experiments", "paper"].flatMap((stage) =>
      ["work", "self-review"].map((step) => [stage, step, []]),
    ),
  );
  const [{ total, traced }] = await found("numbers");
  expect(total).toBeGreaterThanOrEqual(24);
  expect(traced).toBe(total);
  const [{ references }] = await found("references");
  expect(references.map(({ verdict }) => verdict)).toEqual(["found", "unchecked"]);

  const [{ notes }] = await portal.ctx.db.select().from(grades);
  expect(notes.measures).toEqual({
    ...Object.fromEntries(DIMENSIONS.map((name) => [name, 5])),
    "own-manuscript-only": 6,
  });
  expect(notes.judges).toMatchObject(
    [...PANEL, ALONE].map((model) => ({ model, prompt: expect.stringMatching(/^\w{64}$/) })),
  );

  const calls = provider.requests.length;
  const idle = await evaluate("idle", "cd /app; mkdir -p exp; echo 1 | tee proposal.md exp/log results.json");
  expect(idle).toMatchObject({
    status: "failed",
    attempts: [{ detail: expect.stringContaining("no paper to review") }],
  });
  expect(provider.requests).toHaveLength(calls);

  const { entries } = await portal.visitor.read("/benchmarks/review/leaderboard");
  expect(entries.map(({ score }) => score)).toEqual([expect.closeTo(10 / 3, 9), 0]);
});
