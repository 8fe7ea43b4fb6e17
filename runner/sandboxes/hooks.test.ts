import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { available } from "../testing/available";
import { processesWith, uniqueSleep } from "../testing/processes";
import { until } from "../testing/waiting";
import { Pauses } from "./pauses";
import { useSandbox } from "./testing/jobs";

const stateOf = (pid) => /State:\t(\w)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];
const sleepers = (length) => processesWith(`sleep\0${length}\0`);

for (const name of ["bubblewrap", "podman"]) {
  describe.runIf(available(name))(name, () => {
    const box = useSandbox(name);

    test("the runner answers a job's doors, and its secrets arrive whole and on no command line", async () => {
      const value = `it's "$HOME" \\n \`id\`\n  ${crypto.randomUUID()} é\n`;
      const seenOnHost = [];
      const door = (port, word) => ({
        port,
        accept: (socket) =>
          socket.on("data", (sent) => {
            seenOnHost.push(...processesWith(value.slice(-20, -4)));
            socket.end(`${word} ${sent}|`);
          }),
      });
      const ask = `for (const port of [7071, 7072]) require("net").connect(port, "127.0.0.1").end(process.env.KEY).pipe(process.stdout, { end: false })`;
      const { output, exitCode } = await box.run(
        `node -e '${ask}'; find /proc/$$/fd/ -type l ! -lname /dev/null ! -name 1 ! -name 2; env | grep -c CHANNEL; true`,
        {
          doors: [door(7071, "first"), door(7072, "second")],
          secrets: { KEY: value, assay_newline: "x" },
        },
      );
      expect(exitCode).toBe(0);
      expect(output.split("|").sort()).toEqual(["0\n", `first ${value}`, `second ${value}`]);
      expect(seenOnHost).toEqual([]);
    });

    test("a pause stops every process and the clock, and a job out of money is ended", async () => {
      const [pauses, money, length] = [new Pauses(), new AbortController(), uniqueSleep()];
      let usage;
      const job = await box.start(
        `setsid sleep ${length} & sleep ${length}`,
        {},
        { pauses, stop: money.signal, onUsage: (read) => (usage = read) },
      );
      await until(
        () => sleepers(length).length >= 2 && processesWith(`setsid\0sleep\0${length}`).length === 0,
      );
      const [first, second] = [pauses.hold(), pauses.hold()];
      await pauses.settled();
      const { usedSec } = usage();
      first();
      first();
      await pauses.settled();
      expect(sleepers(length).map(stateOf)).toEqual(["T", "T"]);
      expect(usage().usedSec).toBe(usedSec);

      second();
      await pauses.settled();
      expect(sleepers(length).map(stateOf)).not.toContain("T");
      await until(() => usage().usedSec > usedSec);

      pauses.hold();
      money.abort();
      expect(await job.ended).toMatchObject({ exitCode: null, breach: { limit: "budget" } });
      expect(sleepers(length)).toEqual([]);
    });
  });
}

describe.runIf(available("bubblewrap"))("bubblewrap alone", () => {
  const box = useSandbox("bubblewrap");

  test("a shell with job control never takes a pause for the end of its command", async () => {
    const [pauses, money, length] = [new Pauses(), new AbortController(), uniqueSleep()];
    const job = await box.start(
      `bash -mc 'sleep ${length}; echo "went on after $?"' 2>/dev/null`,
      {},
      { pauses, stop: money.signal },
    );
    await until(() => sleepers(length).length === 1);
    const [sleeper] = sleepers(length);
    const shell = Number(/PPid:\t(\d+)/.exec(readFileSync(`/proc/${sleeper}/status`, "utf8"))[1]);
    // The shell is slow to stop, as on a busy host: its first signal has no effect.
    const [kill, shellStates] = [process.kill.bind(process), []];
    let slow = true;
    const spy = vi.spyOn(process, "kill").mockImplementation((pid, signal) => {
      if (pid === Number(sleeper)) shellStates.push(stateOf(shell));
      if (pid !== shell || !slow) return kill(pid, signal);
      slow = false;
      return true;
    });
    onTestFinished(() => spy.mockRestore());
    const release = pauses.hold();
    await pauses.settled();
    release();
    await pauses.settled();
    expect(new Set(shellStates)).toEqual(new Set("T"));
    money.abort();
    await job.ended;
    expect(job.output).toBe("");
  });

  test("output is not read while its reader is busy, and none is lost at the end", async () => {
    const length = uniqueSleep();
    const chunks = [];
    const job = await box.start(
      `echo first; until [ -e go ]; do sleep 0.01; done; echo second; sleep ${length} & until [ -e end ]; do sleep 0.01; done`,
      {},
      { onOutput: (chunk) => new Promise(() => chunks.push(String(chunk))) },
    );
    await until(() => chunks.length > 0);
    writeFileSync(`${job.app}/go`, "");
    await until(() => sleepers(length).length > 0);
    expect(chunks).toEqual(["first\n"]);
    writeFileSync(`${job.app}/end`, "");
    await job.ended;
    expect(chunks).toEqual(["first\n", "second\n"]);
  });
});
