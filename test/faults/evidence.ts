import { readFileSync } from "node:fs";
import { NANO_USD_A_TOKEN } from "./agents";
import { leftoverFiles, leftoverProcesses, missingBlobs } from "./leftovers";

const NAMED_BLOBS = ["artifacts", "workspaces", "bundles"].map((table) => `select blob from ${table}`);
const REPLIES_IN_TRAJECTORIES =
  "select run_id, attempt from trajectory_steps join trajectories on id = trajectory_id where source = 'agent'";
const ERROR_LEVEL = 50;

/** What the links and the providers saw, beside what the portal has stored and shows the lab. */
export async function gatherEvidence(world, submitted, faults) {
  const { portal, runners, exchanges } = world;
  const rows = async (table, order) =>
    (await world.sql(`select to_jsonb(t) as row from ${table} t order by ${order}`)).map(({ row }) => row);
  const stored = {
    attempts: await rows("attempts", "number"),
    changes: await rows("run_changes", "id"),
    chunks: await rows("log_chunks", "id"),
    grades: await rows("grades", "id"),
    calls: await rows("model_calls", "sequence"),
    workspaces: await rows("workspaces", "run_id"),
    artifacts: await rows("artifacts", "kind"),
    replies: await world.sql(REPLIES_IN_TRAJECTORIES),
  };
  const offers = exchanges.flatMap(offersIn);
  const bills = runners.flatMap(({ provider }) =>
    provider.bills.map(({ tokens }, index) => ({
      seed: Number(provider.requests[index].body.messages[0].content),
      nanoUsd: tokens.output * NANO_USD_A_TOKEN,
    })),
  );

  const runs = [];
  for (const run of submitted) {
    const own = Object.fromEntries(
      Object.entries(stored).map(([name, all]) => [name, all.filter((row) => row.run_id === run.id)]),
    );
    const attemptIds = new Set(own.attempts.map(({ id }) => id));
    runs.push({
      ...run,
      ...own,
      view: await world.asLab("GET", `/runs/${run.id}`),
      shownLog: await readLog(world, run.id),
      offers: offers.filter((offer) => offer.run === run.id),
      exchanges: exchanges.filter(
        ({ attempt, event }) => attemptIds.has(attempt) && event !== "run.requested",
      ),
      bills: bills.filter(({ seed }) => seed === run.seed),
    });
  }

  const named = (await world.sql(NAMED_BLOBS.join(" union "))).map(({ blob }) => blob);
  return {
    runs,
    faults: faults.map(({ kind, length, event, moment, runner, at }) => ({
      kind,
      length,
      event,
      moment,
      runner,
      at,
    })),
    storedRuns: (await rows("runs", "position")).map(({ id }) => id),
    portalStarts: portal.starts,
    endedAt: world.now,
    files: leftoverFiles(world, named),
    missingBlobs: missingBlobs(world, named),
    processes: leftoverProcesses(world),
    errors: world.programs.flatMap(errorsOf),
  };
}

function offersIn({ event, data, reply }) {
  if (event === "poll") return (reply?.messages ?? []).map(({ body }) => JSON.parse(body).data);
  return event === "run.requested" ? [data] : [];
}

async function readLog(world, id, after = 0) {
  const { chunks, next, more } = await world.asLab("GET", `/runs/${id}/logs?after=${after}`);
  return more ? [...chunks, ...(await readLog(world, id, next))] : chunks;
}

function errorsOf({ name, logFile }) {
  return readFileSync(logFile, "utf8")
    .split("\n")
    .filter((line) => line !== "" && !(Number(/^{"level":(\d+)/.exec(line)?.[1]) < ERROR_LEVEL))
    .map((line) => `${name}: ${line.slice(0, 600)}`);
}
