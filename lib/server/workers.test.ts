import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { Closers } from "./closers";
import { ownPath } from "./root";
import { startWorkers } from "./workers";

test("a thread that dies fails its own job, and the next job gets another, until the stop", async () => {
  const closers = new Closers();
  onTestFinished(closers.close);
  const worker = ownPath("lib", "server", "testing", "mortal-worker.mjs");
  const calculator = startWorkers(worker, pino({ level: "silent" }), closers);

  const first = await calculator.run("board", "live");
  expect(first).toBeGreaterThan(0);
  await expect(calculator.run("board", "die")).rejects.toThrow(/exited/);
  expect(await calculator.run("board", "live")).toBeGreaterThan(first);

  const outcomes = Promise.allSettled([1, 2].map(() => calculator.run("board", "live", "one lane")));
  await closers.close();
  expect(await outcomes).toMatchObject([{}, { reason: { code: "unavailable" } }]);
});
