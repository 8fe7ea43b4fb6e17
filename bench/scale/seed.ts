import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Sql } from "postgres";
import { stringify } from "smol-toml";
import type { Api } from "@/lib/client/api";
import { pushCheckout } from "@/lib/client/push";
import { ownPath } from "@/lib/server/root";
import { times } from "../populations";

export const SLUG = "simulated";
const TASKS = 20;
const RUNS_PER_TASK = 10;
export const RUNS_PER_ENTRY = TASKS * RUNS_PER_TASK;
const ENTRIES_PER_LAB = 10;

function benchmarkFiles(): [name: string, text: string][] {
  const track = { slug: "small", name: "Small", time_sec: 600, cpus: 1, memory_mb: 512, disk_mb: 64 };
  const about = { name: "Simulated", summary: "Simulated results.", normalization: "ratio" };
  const metrics = [{ slug: "value", baseline: 0.5, reference: 1 }];
  const assay = { isolation: "outputs", subtasks: [{ slug: "main", primary: true, metrics }] };
  return [
    ["benchmark.toml", stringify({ ...about, runs_per_task: RUNS_PER_TASK, tracks: [track] })],
    ...times(TASKS, (task): [string, string][] => [
      [`tasks/task-${task}/task.toml`, stringify({ metadata: { assay } })],
      [`tasks/task-${task}/instruction.md`, `Write number ${task} to the file "answer".`],
      [`tasks/task-${task}/environment/answer`, ""],
      [`tasks/task-${task}/tests/test.sh`, 'cp answer "$ASSAY_VERIFIER_LOGS/reward.txt"'],
    ]).flat(),
  ];
}

async function pushBenchmark(api: Api): Promise<void> {
  const scratch = await mkdtemp(path.join(tmpdir(), "assay-bench-"));
  const dir = path.join(scratch, SLUG);
  try {
    for (const [name, text] of benchmarkFiles()) {
      await mkdir(path.dirname(path.join(dir, name)), { recursive: true });
      await writeFile(path.join(dir, name), text);
    }
    await pushCheckout(api, { dir, scratch, catalog: ownPath("catalog") }, {}, () => undefined);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** One board of finished entries. Each run has its attempt and its grade, whose value is drawn. */
export async function seed(api: Api, sql: Sql, entries: number): Promise<void> {
  await pushBenchmark(api);
  const runner = await api("POST /runners", { body: { name: "retired" } });
  await sql.begin((sql) =>
    sql.unsafe(`
      -- No triggers: they would queue a million scans, and check keys that are right as they are made.
      set local session_replication_role = replica;
      set local work_mem = '256MB';
      select setseed(0.5);
      create temporary table board on commit drop as
        select b.id, t.id track, e.id edition, now() - interval '60 days' as at from benchmarks b
        join tracks t on t.benchmark_id = b.id join editions e on e.benchmark_id = b.id where b.slug = '${SLUG}';
      create temporary table made on commit drop as
        select n, gen_random_uuid() entry, gen_random_uuid() submission, random() skill,
          md5('lab' || n / ${ENTRIES_PER_LAB})::uuid lab
        from generate_series(0, ${entries - 1}) n;
      create temporary table ran on commit drop as
        select gen_random_uuid() id, gen_random_uuid() attempt, submission, task_version_id, number, at,
          round((0.2 + 0.5 * skill + 0.3 * random())::numeric, 4) as value
        from made, board join edition_tasks on edition_id = edition, generate_series(1, ${RUNS_PER_TASK}) number
        order by n;

      insert into labs (id, slug, name, created_at)
        select lab, 'lab-' || min(n), 'Lab ' || min(n), now() from made group by lab;
      insert into entries
        (id, benchmark_id, track_id, lab_id, agent_hash, model, sandboxed, name, provenance, visibility, created_at)
        select entry, id, track, lab, (select min(hash) from bundles), 'simulated/model-' || n % 40, true,
          'agent-' || n, 'runner', 'public', at from made, board;
      insert into changes (scope, subject, count) select 'entry', entry, 1 from made;
      insert into submissions
        (id, entry_id, edition_id, lab_id, manifest, smoke, request_hash, created_at, finished_at)
        select submission, entry, edition, lab,
          jsonb_build_object('name', 'agent-' || n, 'command', 'true', 'secrets', '[]'::jsonb), false, '', at, at
        from made, board;
      insert into runs (id, submission_id, task_version_id, number, seed, status, finished_at)
        select id, submission, task_version_id, number, number, 'graded', at from ran;
      insert into attempts (id, run_id, number, runner_id, state, grade_only, sandbox, timings,
          lease_expires_at, created_at, started_at, ended_at)
        select attempt, id, 1, '${runner.id}', 'graded', false, 'bubblewrap', '{"agentMs": 360000}', at, at, at, at
        from ran;
      insert into grades (run_id, attempt_id, task_version_id, results, created_at)
        select id, attempt, task_version_id, jsonb_build_object('main', jsonb_build_object('value', value)), at
        from ran;
      select count_change('benchmark', id) from board;
    `),
  );
  await sql`vacuum analyze`;
}
