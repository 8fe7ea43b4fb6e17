import { beforeAll, describe, expect, test } from "vitest";
import { available } from "@/runner/testing/available";
import { findProblems } from "./checks";
import { summarize } from "./summary";
import { runTrial } from "./trial";

const SEED = 2;

describe.runIf(available("bubblewrap"))("with the portal, the runners and their links failing", () => {
  let trial;
  beforeAll(async () => void (trial = await runTrial({ seed: SEED, count: 12 })), 600_000);

  test("every run ends once with the right grade, and nothing acknowledged is lost or doubled", () => {
    expect(trial.problems, `The evidence is in ${trial.dir}`).toEqual([]);
  });

  test("each kind of fault struck, among each kind of agent, and days passed", () => {
    const { kinds, outages, runs, days } = summarize(trial.evidence);
    expect(kinds).toEqual({
      "kill portal": 2,
      "kill runner": 4,
      cut: 1,
      "black hole": 1,
      deaf: 2,
      late: 1,
      torn: 1,
    });
    expect(Object.keys(outages)).toEqual(["days", "long", "none", "short"]);
    expect(Object.keys(runs)).toEqual(["greedy", "plain", "resuming", "spending"]);
    expect(days).toBeGreaterThanOrEqual(2);
  });

  test.each([
    ["a second ending", "endsOnce", ({ changes }) => changes.push({ was: "graded", status: "graded" })],
    ["a fresh seed", "keepsItsSeed", ({ offers }) => offers[0].seed++],
    ["a wrong value", "hasTheRightGrade", ({ view }) => view.subtasks[0].metrics[0].raw++],
    ["a lost grade", "storesWhatItAcknowledged", ({ grades }) => grades.splice(0)],
    ["a lost log", "keepsItsLog", ({ chunks }) => chunks.splice(0)],
    ["a log shown backwards", "keepsItsLog", ({ shownLog }) => shownLog.reverse()],
    ["doubled lines", "showsEachLineOnce", ({ shownLog }) => shownLog.push(...shownLog)],
    ["a call that is not booked", "staysWithinItsCap", ({ bills }) => bills.push({ nanoUsd: 1e9 })],
    ["a doubled event", "appliesEachEventOnce", ({ exchanges }) => exchanges.push(...exchanges)],
    ["a plain agent resumed", "goesOnFromWhatWasSaved", ({ offers }) => (offers[0].resume = { usedSec: 0 })],
    [
      "an attempt given up",
      "losesNoAttemptNeedlessly",
      ({ attempts }) => (attempts.at(-1).state = "infrastructure"),
    ],
    ["lost files", "keepsItsFiles", ({ artifacts }) => artifacts.splice(0)],
    ["a reply to no call", "recordsEachCallOnce", ({ replies }) => replies.push({ attempt: 1 })],
  ])("the checks would notice %s", (_, check, spoil) => {
    const evidence = structuredClone(trial.evidence);
    evidence.runs.forEach(spoil);
    expect(findProblems(evidence)).toContainEqual(expect.stringContaining(`${check}: `));
  });
});
