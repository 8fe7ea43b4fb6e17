import { readdirSync, readFileSync } from "node:fs";
import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { artifacts, grades } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import {
  branch,
  decision,
  leaf,
  promptOf,
  requirementOf,
  SAMPLE_TASK,
} from "@/runner/graders/rubric/testing/judge";
import { PROMPT } from "@/runner/graders/rubric/wording";
import { available } from "@/runner/testing/available";
import { findingsOf } from "../findings/read";
import { ok } from "../testing/caller";
import { addBenchmark, agentArchive, agentFiles } from "../testing/fixtures";
import { JUDGE_KEY, judgedBy, offerJudges } from "../testing/judges";
import { usePortal } from "../testing/portal";
import { pushSample } from "../testing/push";
import { realRunner } from "../testing/real-runner";
import { until } from "../testing/until";

const portal = usePortal();
const MODEL = "openai/judge";
const LAB_SECRET = "hf-7Qm2Zx9Lk4Vw8Np3";

const runWhen = (lab, submission, status) =>
  until(async () => {
    const [run] = (await lab.read(`/submissions/${submission}`)).runs;
    return run.status === status && lab.read(`/runs/${run.id}`);
  });

const logOf = async (id, source) =>
  (await portal.maintainer.read(`/runs/${id}/logs?source=${source}`)).chunks.map(({ text }) => text).join("");

describe.runIf(available("bubblewrap"))("a rubric's grader, with the real runner and sandbox", () => {
  test("the sample goes from submission to board, through a retry that repeats nothing", async () => {
    let refusing = true;
    const { provider, variables } = await offerJudges(portal, [MODEL], (seen) => {
      const requirement = requirementOf(seen);
      if (requirement.startsWith("Welford's error") && refusing) {
        refusing = provider.requests.filter((one) => requirementOf(one) === requirement).length < 2;
        return { refusal: "No." };
      }
      const quotes = [
        { file: "results.csv", quote: "1000000000,textbook,-8320,8324" },
        { file: "results.csv", quote: "1000000000,textbook,4,0" },
      ];
      return { text: decision(!requirement.startsWith("The textbook method has been run"), quotes) };
    });
    await pushSample(portal, "rubric", { judges: [MODEL] });
    await realRunner(portal, variables);

    const lab = await portal.lab("a");
    await ok(lab.put("/labs/a/secrets/HUB_TOKEN", { value: LAB_SECRET }));
    const solution = `${SAMPLE_TASK}/solution/submission`;
    const script = `
      find /app /task /tests -type f 2>/dev/null | sort
      echo "+ git clone https://example.org/running-variance.git"
      cp -r /agent/work /app/submission; chmod -R u+w /app/submission
      echo 'echo "token: [\${HUB_TOKEN-}], keys: [\${OPENAI_API_KEY-}], sees:" $(ls /app /tests 2>/dev/null)' >> /app/submission/reproduce.sh`;
    const archive = tarGz({
      ...agentFiles("replicator", script, { secrets: ["HUB_TOKEN"] }),
      ...Object.fromEntries(
        readdirSync(solution).map((name) => [`work/${name}`, readFileSync(`${solution}/${name}`)]),
      ),
    });
    const { id } = await ok(lab.submit(archive, { benchmark: "rubric" }));
    const run = await runWhen(lab, id, "graded");

    // Only one leaf fails, which is a quarter of a quarter of the weight.
    const [entry] = (await portal.visitor.read("/benchmarks/rubric/leaderboard")).entries;
    expect(entry.score).toBe(15 / 16);
    const [{ notes }] = await portal.ctx.db.select().from(grades);
    expect(notes).toEqual({
      judges: [{ role: "judge", model: MODEL, prompt: PROMPT }],
      measures: { "code-development": 1, "code-execution": 2 / 3, "result-analysis": 1 },
    });

    expect(run.attempts.map(({ gradeOnly }) => gradeOnly)).toEqual([false, true]);
    expect(provider.requests).toHaveLength(7 + 2);
    expect((await logOf(run.id, "grader")).match(/token:.*/g)).toEqual([
      "token: [], keys: [], sees: /app: submission",
    ]);
    expect(
      (await portal.ctx.db.select().from(artifacts)).filter(({ kind }) => kind === "reproduction"),
    ).toHaveLength(1);
    // The retry judged the files that the first attempt saved.
    const [refused, answered] = provider.requests
      .filter((one) => requirementOf(one).startsWith("Welford's error"))
      .slice(1);
    expect(promptOf(answered)).toBe(promptOf(refused));
    expect(await findingsOf(portal.ctx, run.id, "leaf", "3.2")).toMatchObject([
      { grade: 1, files: ["results.csv"], evidence: [{ line: 8, quote: "1000000000,textbook,-8320,8324" }] },
    ]);

    expect((await logOf(run.id, "agent")).match(/^\/.*/gm)).toEqual([
      ...["addendum.md", "blacklist.txt", "paper.md"].map((name) => `/app/paper/${name}`),
      "/task/instruction.md",
    ]);
    expect(await findingsOf(portal.ctx, run.id, "monitor")).toMatchObject([
      { flags: [{ address: "https://example.org/running-variance", where: "The agent's log, line 5" }] },
    ]);
    expect(JSON.stringify(provider.requests.map(({ body }) => body))).not.toMatch(
      new RegExp(`${LAB_SECRET}|${JUDGE_KEY}`),
    );
  });

  test("field case 19: of two equal leaves one passes, and the other's judge crashes", async () => {
    const grader = { kind: "rubric", model: MODEL, budget_usd: 5, code_only: true };
    const task = {
      "task.toml": stringify({ metadata: { assay: { grader } } }),
      "instruction.md": "Write both.",
      "tests/paper.md": "Two things.",
      "tests/rubric.json": JSON.stringify(branch("Both", [leaf("First"), leaf("Second")])),
    };
    await addBenchmark(portal.ctx, {
      normalization: "none",
      default_stat: "mean",
      runs_per_task: 1,
      tasks: { task },
    });
    const { provider, variables } = await judgedBy(portal, "bench", (seen) => ({
      text: decision(true),
      cut: requirementOf(seen) === "Second",
    }));
    await realRunner(portal, variables);
    const lab = await portal.lab("a");
    const { id } = await ok(
      lab.submit(agentArchive("coder", "cd /app; mkdir submission; echo 1 > submission/a.py")),
    );

    const held = await runWhen(lab, id, "infrastructure");
    expect(held).toMatchObject({ score: null, grading: { incomplete: { low: 0.5, high: 1, ungraded: 1 } } });
    expect(held.detail).toMatch(/Grading incomplete: .* 1 of 2 leaves .* from 0\.5 to 1\./);
    expect(await portal.ctx.db.select().from(grades)).toEqual([]);

    provider.script = () => ({ text: decision(true) });
    await ok(portal.maintainer.post(`/runs/${held.id}/release`));
    expect((await runWhen(lab, id, "graded")).score).toBe(1);
    const asked = provider.requests.map(requirementOf);
    expect(asked.filter((requirement) => requirement === "First")).toHaveLength(1);
    expect(asked.at(-1)).toBe("Second");
  });
});
