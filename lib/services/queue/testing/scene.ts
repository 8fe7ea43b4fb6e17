import { beforeEach } from "vitest";
import { sha256 } from "@/lib/formats/signature";
import { HOUR_SEC } from "../../context";
import { sendNotices } from "../../notices/send";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive, TRACK } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";

export const HOURLY = { ...TRACK, time_sec: HOUR_SEC };
export const LONGER = { ...TRACK, slug: "longer", name: "Longer", extends: "small", time_sec: 3 * HOUR_SEC };

export async function saveAndGrade(runner, request, value) {
  await ok(runner.upload(request, "workspace", agentArchive("left behind"), { hash: sha256(request.run) }));
  await runner.end(request, value);
}

/** Each test has the lab "a", and adds a benchmark whose runs take an hour. */
export function useQueue(portal) {
  const lab = {};
  beforeEach(async () => {
    Object.assign(lab, await portal.lab("a"));
    portal.mails.length = 0;
  });

  const bench = (runs, more = {}) =>
    addBenchmark(portal.ctx, {
      runs_per_task: runs,
      default_stat: "mean",
      tracks: [HOURLY, LONGER],
      ...more,
    });
  const usedHours = async () => (await lab.read("/labs/a/quota")).usedHours;
  const board = async (track) =>
    (await portal.visitor.read(`/benchmarks/bench/leaderboard?track=${track}`)).entries;
  const mails = async () => (await sendNotices(portal.ctx), portal.mails.splice(0));

  /** A runner whose every hello gives these abilities. */
  async function runnerWith(abilities = {}, options = {}) {
    const runner = await scriptedRunner(portal, { ...options, slots: 0 });
    const hello = runner.hello;
    runner.hello = (change) => hello({ slots: 1, protocol: 2, ...abilities, ...change });
    await ok(runner.hello());
    return runner;
  }

  return { lab, bench, usedHours, board, mails, runnerWith };
}
