import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { available } from "../testing/available";
import { processesWith, uniqueSleep, until } from "../testing/rig";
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
