import { zipSync } from "fflate";
import { branch, leaf } from "@/runner/graders/rubric/testing/judge";
import { asBytes, job, jsonLines, log, metrRun, sample, trial } from "@/lib/formats/results/testing/files";
import { paperFolder, review } from "@/lib/formats/results/testing/folders";

/**
 * What a page takes its reader to have. A page with no scene gets an empty folder with `bin`, `catalog` and `examples` in it.
 *
 * - `files`, and `before`, a script that makes the rest.
 * - `words`: what the reader puts in place of the page's own, given all that has been printed so far.
 * - `input`: what they type when asked. It is a key, unless they sign in.
 * - `within`: for a block that is not typed at a terminal, the script that gets it run.
 * - `shows`: what must have been printed, beside every exit status being 0.
 * - `after`: a script that undoes what would hinder the next page.
 * - `long`: it makes too many runs, or starts too many programs, for `.ci/run`.
 */

const table = (tasks) =>
  [
    "entry,task,run,score",
    ...tasks.flatMap((task) => [1, 2, 3].map((run) => `mine,${task},${run},0.${run}`)),
  ].join("\n");
const RUNS = { "runs.csv": table(["adaptive-pruning", "all-in-one"]) };
const REFERENCE = { "reference.csv": "task,reference\nadaptive-pruning,0.5\nall-in-one,0.6" };

const tree = (...scores) =>
  branch(
    "All of it",
    scores.map((score, at) => ({ ...leaf(`Part ${at}`), id: `part-${at}`, score })),
  );

const agent = (script, more = "") => ({
  "my-agent/agent.toml": `name = "mine"\ncommand = "sh main.sh"\n${more}`,
  "my-agent/main.sh": script,
});
const IDLE = agent("true");
const TASK = "assay task init my-task";
const BENCHMARK = "cp -r examples/benchmarks/report my-benchmark";

const last = (printed, pattern) => [...printed.matchAll(new RegExp(pattern, "g"))].at(-1)?.[1];
const NEXT_YEAR = String(new Date().getFullYear() + 1);

export const SCENES = {
  "README.md": { files: RUNS },
  "docs/agents.md": { shows: /graded/ },
  "docs/api.md": { files: { "agent.zip": zipSync(asBytes(IDLE)) } },
  "docs/backup.md": { long: true, words: () => ({ "/srv/": "./" }) },
  "docs/checks.md": { long: true, before: TASK },
  "docs/cli.md": {
    long: true,
    before: `${TASK}; assay init my-agent`,
    input: (portal) => portal.adminToken,
    words: () => ({ "submit . ": "submit my-agent " }),
  },
  "docs/corrections.md": {
    long: true,
    before: `${BENCHMARK}; assay benchmark push my-benchmark; echo true >> my-benchmark/tasks/short-tours/tests/test.sh`,
    words: (printed) => ({
      $ID: last(printed, /apply (\S+) --preview/),
      $TOKEN: last(printed, /--preview (\S+)/),
    }),
  },
  "docs/curating.md": { long: true, before: TASK },
  "docs/detectors.md": { long: true },
  "docs/exports.md": { words: (printed) => ({ $ID: last(printed, /"id":"([0-9a-f]{32})"/) }) },
  "docs/formats.md": {
    files: {
      ...job([trial("a", 1), trial("b", 0)], 0.5, { folder: "jobs/monday" }),
      "logs/quiz.json": log([sample(1, "C"), sample(2, "I")]),
      "runs.jsonl": jsonLines([metrRun("1", 0.5)]),
      ...paperFolder("papers/mine/causal_learning_trial1", [review("Codex", 4)]),
      "graded.json": tree(1, 0),
    },
  },
  "docs/gateway.md": {
    long: true,
    files: agent("", 'model = "openai/gpt-5.5"\nsecrets = ["OPENAI_API_KEY"]'),
    within: (block) => `cat > my-agent/main.sh <<'END'\n${block}END
      assay task run examples/benchmarks/report/tasks/short-tours --agent ./my-agent`,
    shows: /"secondsLeft":\s*\d/,
  },
  "docs/graders/report.md": { long: true },
  "docs/graders/review.md": { long: true },
  "docs/graders/rubric.md": { long: true, files: { "expected.json": tree(1, 0), "graded.json": tree(1, 1) } },
  "docs/hosting.md": {
    long: true,
    files: IDLE,
    before: `${BENCHMARK}; mv my-benchmark/tasks/{short-tours,one}`,
    words: () => ({ "push ./my-benchmark": "push ./my-benchmark --as hosted" }),
  },
  "docs/images.md": { long: true },
  "docs/importing.md": { files: { ...RUNS, ...REFERENCE } },
  "docs/judges.md": { long: true, before: "assay runner-add judging > runner.env", within: asRunner },
  "docs/ledger.md": {
    long: true,
    // Another page has made the idle agent's entry public.
    files: agent("echo embargoed"),
    // Only an entry whose runs have ended can be withdrawn.
    words: (printed) => ({
      2027: NEXT_YEAR,
      "--embargo-until": "--wait --json --embargo-until",
      $ENTRY: last(printed, /"entry": ?\{\s*"id": ?"([^"]+)"/),
    }),
  },
  "docs/papers.md": {
    long: true,
    files: agent("sh solve.sh"),
    before: `cp examples/benchmarks/review/tasks/*/solution/* my-agent
      assay secret set OPENAI_API_KEY <<< "$OPENAI_API_KEY"
      assay secret set ANTHROPIC_API_KEY <<< "$OPENAI_API_KEY"
      assay benchmark push examples/benchmarks/review
      assay submit my-agent --benchmark review --wait --json`,
    words: (printed) => ({ $RUN: last(printed, /"runs": ?\[\s*\{\s*"id": ?"([^"]+)"/) }),
  },
  "docs/provisions.md": {
    long: true,
    before: "mkdir photos words; assay runner-add providing > runner.env",
    words: () => ({ "/srv/": "$PWD/" }),
    within: asRunner,
  },
  "docs/queue.md": {
    long: true,
    files: IDLE,
    before: "assay submit my-agent --benchmark starter --track research --wait",
    words: (printed) => ({ $ID: last(printed, /\/submissions\/([\w-]+)/) }),
  },
  "docs/ready-agents.md": { long: true },
  "docs/rules.md": {
    after: `curl -X PATCH "$ASSAY_URL/api/v1/benchmarks/starter/rules" -H "Authorization: Bearer $ASSAY_TOKEN" \
      -d '{"closesAt": null, "entriesPerLab": null}'`,
  },
  "docs/score.md": { files: { ...RUNS, ...REFERENCE } },
  "docs/secrets.md": { files: { "token.txt": "hf_a-token-for-the-manual\n" } },
};

function asRunner(block) {
  return `set -a; . ./runner.env; set +a\n${block}`;
}
