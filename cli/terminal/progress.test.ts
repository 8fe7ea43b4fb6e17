import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { pacedNotice, stillWorking } from "./progress";

describe.each([
  { where: "on a terminal", isTTY: true, pace: 2, before: "\r\x1b[K" },
  { where: "in a log", isTTY: false, pace: 30, before: "" },
])("$where", ({ isTTY, pace, before }) => {
  const real = process.stderr.isTTY;
  let written;
  beforeEach(() => {
    written = [];
    process.stderr.isTTY = isTTY;
    vi.spyOn(process.stderr, "write").mockImplementation((text) => written.push(text) > 0);
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  });
  afterEach(() => {
    process.stderr.isTTY = real;
    vi.useRealTimers();
    vi.restoreAllMocks();
  });

  test("counted work says a line now and then, and none while it is short", () => {
    const tell = pacedNotice();
    for (let second = 0; second <= 2 * pace; second++) {
      tell(`At ${second}`);
      vi.advanceTimersByTime(1000);
    }
    expect(written).toEqual([`${before}At ${pace}\n`, `${before}At ${2 * pace}\n`]);
  });

  test("a wait says how long it has been, and no more once the work has failed", async () => {
    let fail;
    const waiting = stillWorking("Sending", new Promise((_, reject) => (fail = reject)));
    vi.advanceTimersByTime(pace * 1000);
    fail(new Error("Refused"));
    await expect(waiting).rejects.toThrow("Refused");
    vi.advanceTimersByTime(pace * 1000);
    expect(written).toEqual([`${before}Sending: ${pace} s so far.\n`]);
  });
});
