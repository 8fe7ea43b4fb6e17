import { setTimeout as sleep } from "node:timers/promises";
import { ScratchTask } from "@/catalog/starter/harness";
import type { Api } from "@/lib/client/api";
import { agentArchive, withPortal } from "./portal";
import { MACHINE, printTable } from "./table";

const SAMPLES = 40;

/** Its first instruction prints the time. Then it hands in the task's baseline, so that there is work to grade. */
const COMMAND = 'date +began=%s%3N; cd "$ASSAY_WORKSPACE" && node kit/run.mjs';
const beganAt = (output: string) => Number(/began=(\d{13})/.exec(output)?.[1]);

interface Sample {
  startMs: number;
  wholeMs: number;
}

/** The baseline: the same agent and grader as plain processes, in a workspace that is already there. */
async function runBare(task: ScratchTask): Promise<Sample> {
  const workspace = await task.newWorkspace();
  const sent = Date.now();
  const output = await task.run(workspace, COMMAND);
  await task.grade(workspace);
  return { startMs: beganAt(output) - sent, wholeMs: Date.now() - sent };
}

/** Each agent is new to the portal and the runner. */
async function runThrough(api: Api, name: string): Promise<Sample & { task: string }> {
  const archive = agentArchive({ name, command: COMMAND });
  const sent = Date.now();
  let submission = await api("POST /submissions", { archive, query: { benchmark: "starter", smoke: true } });
  while (submission.finishedAt === null) {
    // Seldom, so that asking does not slow the run. Its times are the agent's and the portal's own.
    await sleep(1000);
    submission = {
      ...submission,
      ...(await api("GET /submissions/{id}", { params: { id: submission.id } })),
    };
  }
  const { id, task, status, detail } = submission.runs[0]!;
  if (status !== "graded") throw new Error(`The run was not graded: ${detail}`);
  const { chunks } = await api("GET /runs/{id}/logs", { params: { id } });
  const startMs = beganAt(chunks.map(({ text }) => text).join("")) - sent;
  return { task, startMs, wholeMs: Date.parse(submission.finishedAt) - sent };
}

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
const spread = (values: number[]) => [0.5, 0.95].map((share) => `${quantile(values, share)}`);

async function measure(how: string, api: Api): Promise<string[]> {
  const [{ polls } = { polls: null }] = (await api("GET /runners", {})).items;
  if (polls !== (how === "Long polling")) throw new Error(`The local runner is not reached by: ${how}.`);
  const first = await runThrough(api, "first");
  const task = await ScratchTask.open(first.task);
  const pairs: { bare: Sample; ours: Sample }[] = [];
  try {
    for (let at = 0; at < SAMPLES; at++)
      pairs.push({ bare: await runBare(task), ours: await runThrough(api, `agent-${at}`) });
  } finally {
    await task.close();
  }
  const median = (of: (pair: (typeof pairs)[number]) => number) => quantile(pairs.map(of), 0.5);
  return [
    how,
    ...spread(pairs.map(({ ours }) => ours.startMs)),
    `${first.startMs}`,
    ...spread(pairs.map(({ ours, bare }) => ours.wholeMs - bare.wholeMs)),
    `${median(({ bare }) => bare.wholeMs)}`,
    median(({ ours, bare }) => ours.wholeMs / bare.wholeMs).toFixed(2),
  ];
}

printTable(
  `${SAMPLES} smoke runs on an idle runner, in ms from the upload: to the agent's first instruction (start), and to the stored result less the same work as plain processes (overhead) (${MACHINE})`,
  ["Messages by", "Start p50", "p95", "Very first", "Overhead p50", "p95", "Plain p50", "Ratio to plain"],
  [
    await withPortal({}, (_url, api) => measure("Webhook", api)),
    await withPortal({ ASSAY_RUNNER_POLL: "true" }, (_url, api) => measure("Long polling", api)),
  ],
);
