import { expect, onTestFinished, test, vi } from "vitest";
import { SteppedClock } from "../gateway/testing/clock";
import { Pauses } from "../sandboxes/pauses";
import { Scrubber } from "../scrub";
import { waitOutTrouble } from "./trouble";

const HOUR_MS = 3_600_000;

async function longPause(cause, usedSec = 0) {
  const clock = new SteppedClock();
  const over = new AbortController();
  onTestFinished(() => over.abort());
  const performance = {
    clock,
    settings: { pauseSec: HOUR_MS / 1000 },
    reporter: { emit: async () => {}, beat: async () => ({ status: 200 }) },
    logs: { note() {} },
    secrets: { scrubber: new Scrubber() },
    request: { limits: { timeSec: 24 * 3600 } },
    meter: { usage: { usedSec } },
    kept: { markResumes: vi.fn() },
    handBack: vi.fn(),
  };
  waitOutTrouble(performance, new Pauses(), over.signal)({ reason: "No answer.", needsLab: false, ...cause });

  await clock.runUntil(() => performance.handBack.mock.calls.length > 0 || clock.ms > 3 * HOUR_MS);
  return performance;
}

test.each([
  ["a provider", {}, [["No answer."]]],
  ["the portal", { ours: true }, []],
])("a long pause for %s, while heartbeats get through", async (_, cause, handedBack) => {
  expect((await longPause(cause)).handBack.mock.calls).toEqual(handedBack);
});

test("a pause gives no fresh start at hour 23, but does to an agent that had only just begun", async () => {
  const late = await longPause({}, 23 * 3600);
  expect(late.kept.markResumes).toHaveBeenCalledBefore(late.handBack);
  expect((await longPause({}, 20)).kept.markResumes).not.toHaveBeenCalled();
});
