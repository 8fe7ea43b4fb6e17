import { readFileSync } from "node:fs";
import path from "node:path";
import { agentFiles, taskFiles, TRACK } from "@/lib/services/testing/fixtures";

export const KEY = "sk-test-3f9a7c1e5b2d8046a1c7";
export const PRICE = { input: 0, output: 1000, maxInputTokens: 1000, maxOutputTokens: 100 };
export const NANO_USD_A_TOKEN = PRICE.output * 1000;
/** Less than a call may use, so that one which is charged at its reservation shows. */
export const TOKENS_A_CALL = 80;

const STEPS = 6;
const MODEL = { model: "openai/m", secrets: ["OPENAI_API_KEY"] };

export const AGENTS = [
  { name: "plain", track: "ample", steps: STEPS },
  { name: "resuming", track: "ample", steps: STEPS, resumes: true },
  { name: "spending", track: "ample", steps: STEPS, calls: true },
  { name: "greedy", track: "tight", steps: Infinity, calls: true },
];

export const CAPS_USD = { ample: 20, tight: 0.8 };

export const answerAfter = (steps, seed) =>
  steps === 0 ? 0 : (answerAfter(steps - 1, seed) * 31 + seed + steps) % 1_000_003;

export function filesOf({ name, steps, resumes, calls }, clockFile) {
  // The idler never ends by itself, so a sandbox that outlives its run stays to be found.
  const start = (mode) =>
    `sh -c 'sleep 1000000; :' '${clockFile}' & node agent.mjs '${clockFile}' ${steps} ${mode}`;
  const manifest = {
    command: start(calls ? "call" : "begin"),
    ...(resumes && { resume: start("continue") }),
    ...(calls && MODEL),
  };
  const program = readFileSync(path.join(import.meta.dirname, "programs", "agent.mjs"), "utf8");
  return { ...agentFiles(name, "", manifest), "agent.mjs": program };
}

const metrics = ["value", "steps"].map((slug) => ({ slug, key: slug, baseline: 0.5, reference: 1 }));

export const BENCHMARK = {
  runs_per_task: 1,
  tracks: Object.entries(CAPS_USD).map(([slug, cap]) => ({
    ...TRACK,
    slug,
    name: slug,
    time_sec: 86_400,
    budget_usd: cap,
  })),
  tasks: {
    only: {
      ...taskFiles({ assay: { subtasks: [{ slug: "main", primary: true, metrics }] } }),
      "environment/answer": JSON.stringify({ steps: 0, value: 0 }),
      "tests/test.sh": 'echo grading; cp "$ASSAY_WORKSPACE/answer" "$ASSAY_VERIFIER_LOGS/reward.json"',
    },
  },
};
