import { isDeepStrictEqual as same } from "node:util";
import { NO_CHANCE } from "@/runner/attempt/agent";
import { answerAfter, CAPS_USD } from "./agents";
import { isHeldForGood } from "./lab";
import { LEASE_SEC } from "./plan";

const HOUR_MS = 3_600_000;

const show = JSON.stringify;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const sent = (run, event) => run.exchanges.filter((exchange) => exchange.event === event);
/** The portal said 200, whether or not that reached the runner. */
const acknowledged = (run, event) => sent(run, event).filter(({ status }) => status === 200);
const attemptOf = (run, id) => run.attempts.find((attempt) => attempt.id === id);

function* endsOnce({ view, changes, attempts, agent, bills, artifacts }) {
  const isEnd = (status) => status === "graded" || status === "failed";
  const ends = changes.filter(({ was, status }) => isEnd(status) || isEnd(was));
  const lostItsMoney =
    agent.track === "tight" && bills.length > 0 && !artifacts.some(({ kind }) => kind === "checkpoint");
  if (lostItsMoney && isHeldForGood(view) && ends.length === 0 && view.score === null) return;
  if (view.status !== "graded") yield `is ${view.status}: ${view.detail}`;
  if (ends.length !== 1) yield `ended or was reopened ${ends.length} times`;
  const states = attempts.map(({ state }) => state);
  if (
    states.filter(isEnd).length !== 1 ||
    !isEnd(states.at(-1)) ||
    attempts.some(({ ended_at }) => !ended_at)
  )
    yield `has the attempts ${states.join(", ")}`;
}

function* keepsItsSeed({ seed, view, offers }) {
  const seeds = new Set([view, ...offers].map((told) => told.seed));
  if (offers.length === 0 || !same(seeds, new Set([seed]))) yield `had the seeds ${[...seeds]}, not ${seed}`;
}

function* hasTheRightGrade({ view, seed, agent, bills }) {
  if (view.status !== "graded") return;
  const { steps, value } = Object.fromEntries(
    view.subtasks[0].metrics.map(({ metric, raw }) => [metric, raw]),
  );
  if (value !== answerAfter(steps, seed)) yield `has the value ${value}, which ${steps} steps do not give`;
  // One that spends until it is refused gets less far for each call that a fault wastes.
  if (agent.steps === Infinity ? steps === 0 : steps !== agent.steps) yield `was graded after ${steps} steps`;
  if (agent.calls && steps > bills.length) yield `took ${steps} steps on ${bills.length} calls`;
}

function* storesWhatItAcknowledged(run) {
  for (const { attempt, data } of acknowledged(run, "run.graded")) {
    const grades = run.grades
      .filter(({ attempt_id }) => attempt_id === attempt)
      .map(({ results }) => results);
    if (!same(grades, [data.results])) yield `has ${show(grades)} for the grade ${show(data.results)}`;
  }
  for (const { attempt, data } of acknowledged(run, "run.finished")) {
    const { state, number } = attemptOf(run, attempt);
    if (state !== data.status) yield `attempt ${number} finished as ${data.status}, and is ${state}`;
  }
  for (const { attempt, data } of acknowledged(run, "run.usage")) {
    for (const { sequence, costNanoUsd } of data.calls ?? []) {
      const stored = run.calls.filter((call) => call.attempt_id === attempt && call.sequence === sequence);
      const costs = stored.map((call) => call.cost_nano_usd);
      if (!same(costs, [costNanoUsd])) yield `has ${show(costs)} for a call of ${costNanoUsd}`;
    }
  }
  const saved = acknowledged(run, "PUT workspace").map(({ data }) => data.hash);
  if (saved.some((hash) => hash !== run.workspaces[0]?.hash)) yield "has another workspace than it took";
}

/** The portal forgets the id of a `run.usage` after an hour, and then knows its calls by their sequences. */
function* appliesEachEventOnce({ exchanges }) {
  const appliedAt = new Map();
  for (const { id, event, at, reply } of exchanges) {
    if (reply?.outcome !== "applied") continue;
    const memoryMs = event === "run.usage" ? HOUR_MS : Infinity;
    if (at - appliedAt.get(id) < memoryMs) yield `had a ${event} applied twice`;
    appliedAt.set(id, at);
  }
}

function* keepsItsLog(run) {
  const lineOf = (attempt, { sequence, source, text }) => show([attempt, sequence, source, text]);
  const stored = run.chunks.map((chunk) => lineOf(chunk.attempt_id, chunk));
  const linesIn = (exchanges) => exchanges.map(({ attempt, data }) => lineOf(attempt, data));
  for (const line of linesIn(acknowledged(run, "run.log")))
    if (!stored.includes(line)) yield `lost the acknowledged log ${line}`;
  const all = linesIn(sent(run, "run.log"));
  for (const line of stored) if (!all.includes(line)) yield `has a log that was never sent: ${line}`;

  const inOrder = run.attempts.flatMap(({ id, number }) => {
    const own = run.chunks.filter(({ attempt_id }) => attempt_id === id);
    return own.map((_, sequence) => {
      const { source, text } = own.find((chunk) => chunk.sequence === sequence) ?? {};
      return { attempt: number, source, text };
    });
  });
  if (!same(run.shownLog, inOrder)) yield "shows its lab a log with a gap, a repeat, or out of order";
}

/** An agent numbers its lines, anew in each of its lives. A life that is cut short may lose its last ones. */
function* showsEachLineOnce({ shownLog, attempts, seed }) {
  const counts = new Map();
  for (const { number, agent_end } of attempts) {
    const own = shownLog.filter(({ attempt, source }) => attempt === number && source === "agent");
    const lines = own
      .map(({ text }) => text)
      .join("")
      .split("\n")
      .slice(0, -1);
    for (const line of lines) {
      const [life, count, word, given] = line.split(" ");
      counts.set(life, (counts.get(life) ?? 0) + 1);
      if (Number(count) !== counts.get(life)) return yield `has "${line}" as line ${counts.get(life)}`;
      if (word === "wrong:" || (word === "seed" && Number(given) !== seed)) yield `its agent said "${line}"`;
    }
    if (agent_end?.reason === "finished" && !lines.at(-1)?.endsWith(" done"))
      yield `attempt ${number} lacks its agent's last line`;
    if (agent_end && !["finished", "budget-limit"].includes(agent_end.reason))
      yield `attempt ${number} blames its agent: ${agent_end.reason}`;
  }
}

function* goesOnFromWhatWasSaved(run) {
  for (const offer of run.offers) {
    const { number } = attemptOf(run, offer.attempt);
    const before = (event) =>
      acknowledged(run, event).filter(({ attempt }) => attemptOf(run, attempt).number < number);
    const checkpoints = before("PUT checkpoint").map(({ data }) => Number(data.usedSec));
    if (before("PUT workspace").length > 0 && !offer.workspace)
      yield `attempt ${number} ran a finished agent again`;
    if (!offer.workspace && checkpoints.some((usedSec) => !(usedSec <= offer.resume?.usedSec)))
      yield `attempt ${number} did not get the last checkpoint`;
    if (offer.resume && !offer.workspace && !run.agent.resumes && !run.agent.calls)
      yield `attempt ${number} resumed an agent that cannot go on`;
  }
}

/** Recovery that merely starts every run again would pass the other checks. */
function* losesNoAttemptNeedlessly(run, { portalStarts }) {
  for (const { id, number, state, detail, ended_at, created_at } of run.attempts) {
    const endedAt = Date.parse(ended_at);
    const renewals = run.exchanges.filter(
      ({ attempt, reply }) => attempt === id && reply?.outcome === "applied",
    );
    const times = [Date.parse(created_at), ...renewals.map(({ at }) => at), ...portalStarts];
    const silentSec = (endedAt - Math.max(...times.filter((time) => time <= endedAt))) / 1000;
    if (state === "lost" && silentSec < LEASE_SEC)
      yield `attempt ${number} was lost after only ${silentSec} s`;

    // A runner may die before it has written down the first call.
    const spent = run.calls.filter(({ attempt_id }) => attempt_id === id).length > 1;
    const mayStartAgain = !run.agent.resumes && !spent && detail === "The runner died during the attempt.";
    const hadNoMoney = detail === NO_CHANCE && number > 1;
    if (state === "infrastructure" && !mayStartAgain && !hadNoMoney)
      yield `attempt ${number} was handed back: ${detail}`;
  }
}

function* staysWithinItsCap({ agent, bills, view }) {
  const served = sum(bills.map(({ nanoUsd }) => nanoUsd));
  const { costNanoUsd = 0, unreportedNanoUsd = 0, estimatedCalls = 0 } = view.spending ?? {};
  const cap = Math.round(CAPS_USD[agent.track] * 1e9);
  if (Math.max(served, costNanoUsd) > cap)
    yield `was served ${served} and booked ${costNanoUsd}, past its cap`;
  if (estimatedCalls === 0 ? served !== costNanoUsd : served > costNanoUsd)
    yield `was served ${served}, and booked ${costNanoUsd} with ${estimatedCalls} calls estimated`;
  if (unreportedNanoUsd > 0) yield `is still charged ${unreportedNanoUsd} that a runner never settled`;
}

function* keepsItsFiles({ view, artifacts }) {
  const kinds = artifacts.map(({ kind }) => kind);
  if (view.status === "graded" && !same(kinds, ["logs", "start"])) yield `has the files [${kinds}]`;
}

/** A runner that dies or loses its attempt may take the last steps with it. */
function* recordsEachCallOnce({ attempts, calls, replies }) {
  for (const { id, number, state, restarts } of attempts) {
    const made = calls.filter(({ attempt_id }) => attempt_id === id).length;
    const recorded = replies.filter(({ attempt }) => attempt === number).length;
    if (state === "graded" && restarts === 0 ? recorded !== made : recorded > made)
      yield `attempt ${number} has ${recorded} replies in its trajectory, for ${made} calls`;
  }
}

const OF_EACH_RUN = [
  endsOnce,
  keepsItsSeed,
  hasTheRightGrade,
  storesWhatItAcknowledged,
  appliesEachEventOnce,
  keepsItsLog,
  showsEachLineOnce,
  goesOnFromWhatWasSaved,
  losesNoAttemptNeedlessly,
  staysWithinItsCap,
  keepsItsFiles,
  recordsEachCallOnce,
];

export function findProblems(evidence) {
  const { runs, storedRuns, files, missingBlobs, processes, errors } = evidence;
  const ofRun = (run) =>
    OF_EACH_RUN.flatMap((check) =>
      [...new Set(check(run, evidence))].map(
        (problem) => `${check.name}: run ${run.id} (${run.agent.name}) ${problem}`,
      ),
    );
  const ids = runs.map(({ id }) => id);
  return [
    ...(same(ids, storedRuns)
      ? []
      : [`${ids.length} runs were acknowledged, and ${storedRuns.length} stored`]),
    ...runs.flatMap(ofRun),
    ...files.map((file) => `left on disk: ${file}`),
    ...missingBlobs.map((blob) => `missing from disk: ${blob}`),
    ...processes.map((process) => `left running: ${process}`),
    ...errors.map((error) => `logged by ${error}`),
  ];
}
