import { EventEmitter } from "node:events";
import { expect, test, vi } from "vitest";
import { SteppedClock } from "../gateway/testing/clock";
import { Checkpoints } from "./checkpoints";

test.each([
  ["at once if it had spent money before a restart", true, 0],
  ["after a period if not", false, 900_000],
])("an agent's first checkpoint is due %s", async (_, hasSpent, dueMs) => {
  const clock = new SteppedClock();
  const over = new AbortController();
  const checkpoints = new Checkpoints({
    clock,
    request: { limits: { budgetUsd: 10 } },
    settings: { checkpointSec: 900 },
    kept: { resumes: true },
    reporter: { progress: { hasSpent } },
    meter: new EventEmitter(),
  });
  vi.spyOn(checkpoints, "trySave").mockImplementation(() => over.abort());

  const saving = checkpoints.saveWhenDue(over.signal);
  await clock.runUntil(() => over.signal.aborted);
  await saving;
  expect(clock.ms).toBe(dueMs);
});
