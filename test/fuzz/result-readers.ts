import { readFileSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { treesAt } from "@/cli/judge/trees";
import { scoreFile } from "@/cli/score/score-file";
import { checkSnapshot } from "@/cli/verify/check";
import { readAtif } from "@/lib/formats/atif/read";
import { readBackup } from "@/lib/formats/backup/read";
import { chunked, tar, tarGz, zip } from "@/lib/formats/bundle/testing/archives";
import { parseJson } from "@/lib/formats/json";
import { readReferenceTable } from "@/lib/formats/results/reference-table";
import {
  asBytes,
  job,
  jsonLines,
  log,
  metrRun,
  read,
  sample,
  stated,
  trial,
} from "@/lib/formats/results/testing/files";
import { paperFolder, report, review, runFolder } from "@/lib/formats/results/testing/folders";
import { reportOnRubric } from "@/lib/formats/rubric";
import { FIRST_SNAPSHOT, firstSnapshot } from "@/lib/formats/testing/first-snapshot";
import { ownPath } from "@/lib/server/root";
import { CTRF, gradedTree, inFolder, one } from "./samples";

const TABLE = `entry,task,run,score,subtask,metric,status,cost_usd,hours,model,claimed
Café,t1,1,0.25,s,m,graded,1.5,2,m1,0.3
Café,t1,2,"0.5",s,m,graded,2,1,m1,0.3
B,t1,1,,s,m,failed,,,m2,
`;
const ROWS = [1, 2].map((run) => ({ entry: "a", task: "t", run, score: 0.5, cost_usd: null }));
const REFERENCES =
  "task,subtask,metric,reference,baseline,direction,primary,cap\nt1,s,m,2,0.1,higher,yes,3\n";

const times = { started_at: "2026-01-01T00:00:00Z", finished_at: "2026-01-01T01:00:00Z" };
const JOB = {
  ...job(
    [
      trial("a", 1, { ...times, agent_execution: times, agent_result: { cost_usd: 1 } }),
      trial("b", { reward: 1, y: 0 }),
      trial("c", null, { exception_info: { exception_type: "AgentTimeoutError" } }),
    ],
    0.5,
  ),
  "job/t0/verifier/ctrf.json": CTRF,
};
const LOG = log([sample(1, "C", { total_time: 5 }), sample(2, { a: 1 })], {
  scores: [stated(1)],
  config: { epochs: 1, time_limit: 60 },
});
const { samples, ...header } = LOG;
const EVAL = { "header.json": header, "summaries.json": samples };
const METR = [1, 2].map((id) => metrRun(id, 1, { time_limit: 60, started_at: 1, completed_at: 2 }));
const PAPER = paperFolder("scout/sorting_trial1", [review("Al", 8), review("Bo", 4)], {
  "stanford_review.json": { overall_score: 6.5, paper_title: "On sorting" },
});

const STEP = {
  ...{ step_id: 1, timestamp: "2026-01-01T10:00:00", source: "agent", model_name: "m", message: "Grüße" },
  tool_calls: [{ tool_call_id: "a", function_name: "bash", arguments: { command: "ls" } }],
  observation: { results: [{ source_call_id: "a", content: [{ type: "text", text: "ok" }] }] },
  metrics: { prompt_tokens: 5, completion_tokens: 2, cached_tokens: 1, cost_usd: 0.25 },
};
const ATIF = {
  agent: { name: "a" },
  steps: [STEP],
  subagent_trajectories: [{ trajectory_id: "b", steps: [STEP] }],
};

async function readTrajectory(bytes) {
  const items = [];
  for await (const item of readAtif(chunked(bytes, 500))) items.push(item);
  return items;
}

const BACKUP = readFileSync(ownPath("lib/services/backups/testing/format-1.tar"));
const { manifest } = await readBackup(chunked(BACKUP), "backup.tar");
const restore = (bytes) =>
  readBackup(chunked(bytes), "backup.tar", { rows: async () => {}, blob: (_, content) => buffer(content) });

const score = inFolder((dir) =>
  scoreFile([path.join(dir, "runs.csv")], {
    ...{ reference: path.join(dir, "reference.csv"), stat: "mean", interval: "percentile", seed: 1 },
  }),
);

/** Each is a name, sound files, what reads them, and how many tries a short run makes. */
export const RESULT_READERS = [
  ["a table as CSV", { "runs.csv": TABLE }, read, 100],
  ["a table from a spreadsheet", { "runs.csv": TABLE.replaceAll(",", ";").replaceAll(".", ",") }, read, 50],
  ["a table as JSON", { "runs.json": ROWS }, read, 50],
  ["a table as JSON Lines", { "runs.jsonl": jsonLines(ROWS) }, read, 50],
  ["a table of references", { "reference.csv": REFERENCES }, one(readReferenceTable), 100],
  ["tables that are then scored", { "runs.csv": TABLE, "reference.csv": REFERENCES }, score, 15],
  ["a Harbor job", JOB, read, 150],
  ["a Harbor job's zip", { "job.zip": zip(asBytes(JOB)) }, read, 50],
  ["a Harbor job's tar", { "job.tar": tar(asBytes(JOB)) }, read, 25],
  ["a Harbor job's tar.gz", { "job.tar.gz": tarGz(asBytes(JOB)) }, read, 25],
  ["an Inspect log", { "log.json": LOG }, read, 150],
  ["an Inspect .eval", { "log.eval": zip(asBytes(EVAL)) }, read, 50],
  ["an Inspect .eval's members", EVAL, (files) => read({ "log.eval": zip(files) }), 50],
  ["METR's runs", { "runs.jsonl": jsonLines(METR) }, read, 100],
  [
    "a ResearchGym run",
    runFolder("a", { "workspace/input/grading/runs/1/report.json": report(0.5) }),
    read,
    100,
  ],
  ["a ResearchArena paper", PAPER, read, 100],
  [
    "a graded rubric",
    { "tree.json": gradedTree },
    one((bytes, name) => reportOnRubric(parseJson(String(bytes), name), name, false)),
    100,
  ],
  [
    "a judge's predictions",
    { "results.json": { results: [{ example_id: "a/0", graded_task_tree: gradedTree }] } },
    inFolder((dir) => treesAt(path.join(dir, "results.json"))),
    15,
  ],
  ["a trajectory", { "trajectory.json": ATIF }, one(readTrajectory), 100],
  ["a snapshot", { "snapshot.json": firstSnapshot() }, one(checkSnapshot), 10],
  ["a gzipped snapshot", { "snapshot.json.gz": readFileSync(FIRST_SNAPSHOT.file) }, one(checkSnapshot), 10],
  ["a backup", { "backup.tar": BACKUP }, one(restore), 10],
  [
    "a backup's manifest",
    { "manifest.json": manifest },
    // With nothing after it, a manifest that was read leaves only the end to be missed.
    (files) =>
      restore(tar(files)).catch((error) => /end is missing/.test(error.message) || Promise.reject(error)),
    25,
  ],
];
