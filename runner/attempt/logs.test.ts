import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { textSchema } from "@/lib/contracts/common";
import { MAX_LOG_EVENT_CHARS } from "@/lib/contracts/protocol";
import { Scrubber } from "../scrub";
import { Logs } from "./logs";
import { LOG_LIMIT_BYTES, LOG_TAIL_BYTES } from "./ration";

afterEach(() => vi.useRealTimers());

function recorded(scrubber, before) {
  const events = [];
  const emit = async (event) => {
    textSchema(MAX_LOG_EVENT_CHARS).parse(event.text);
    events.push(event);
  };
  const logs = new Logs(emit, scrubber, before);
  return { logs, events, text: () => events.map(({ text }) => text).join("") };
}

test("any bytes, cut anywhere, give the text that they would whole", async () => {
  const bytes = fc.oneof(
    fc.uint8Array().map((array) => Buffer.from(array)),
    fc.string({ unit: "binary" }).map((text) => Buffer.from(text)),
  );
  await fc.assert(
    fc.asyncProperty(bytes, fc.integer({ min: 1, max: 5 }), async (whole, step) => {
      const { logs, text } = recorded();
      const output = logs.open("agent");
      for (let at = 0; at < whole.length; at += step) {
        output.write(whole.subarray(at, at + step));
        await logs.flush();
      }
      output.end();
      await logs.flush();
      expect(text()).toBe(whole.toString().replaceAll("\0", "\uFFFD"));
    }),
  );
});

test("a long burst is split between characters", async () => {
  const { logs, events, text } = recorded();
  const burst = `a${"🧪".repeat(MAX_LOG_EVENT_CHARS)}`;
  logs.open("agent").write(Buffer.from(burst));
  await logs.flush();
  expect(events.map(({ sequence }) => sequence)).toEqual([0, 1, 2]);
  expect(text()).toBe(burst);
});

test("output goes out four times a second, in the order that it came", async () => {
  vi.useFakeTimers();
  const { logs, events } = recorded();
  const output = logs.open("agent");
  output.write(Buffer.from("a"));
  await vi.advanceTimersByTimeAsync(249);
  output.write(Buffer.from("b"));
  logs.note("c");
  expect(events).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect(events).toEqual([
    { sequence: 0, source: "agent", text: "ab" },
    { sequence: 1, source: "runner", text: "c\n" },
  ]);
});

test("past its limit a source says how much was left out, and other sources go on", async () => {
  const { logs, text } = recorded();
  const output = logs.open("agent");
  output.write(Buffer.alloc(LOG_LIMIT_BYTES + 400, "a"));
  output.write(Buffer.alloc(600 + LOG_TAIL_BYTES, "z"));
  output.end();
  logs.open("grader").write(Buffer.from("graded"));
  await logs.flush();
  expect(text().slice(LOG_LIMIT_BYTES - 1)).toBe(
    "a\n[The log limit of 8 MB is reached. The command goes on, and the last 16 KB of every 30 s are kept.]\n" +
      `[1000 bytes were left out. The output ends:]\n${"z".repeat(LOG_TAIL_BYTES)}graded`,
  );
});

test("past the limit a slow writer loses nothing, and a fast one keeps the end of each period", async () => {
  vi.useFakeTimers();
  const { logs, events, text } = recorded(undefined, { sequence: 7, bytes: { agent: LOG_LIMIT_BYTES } });
  const output = logs.open("agent");
  const afterNotice = () => text().replace(/^\n\[The log limit.*\n/, "");
  const flask = Buffer.from("🧪");
  output.write(Buffer.concat([Buffer.from("epoch 1 "), flask.subarray(0, 2)]));
  await vi.advanceTimersByTimeAsync(31_000);
  output.write(flask.subarray(2));
  await vi.advanceTimersByTimeAsync(31_000);
  expect(afterNotice()).toBe("epoch 1 🧪");

  output.write(Buffer.alloc(5 + LOG_TAIL_BYTES, "z"));
  await vi.advanceTimersByTimeAsync(31_000);
  expect(afterNotice()).toBe(
    `epoch 1 🧪\n[5 bytes were left out. The output goes on:]\n${"z".repeat(LOG_TAIL_BYTES)}`,
  );
  expect(events.map(({ sequence }) => sequence)).toEqual([7, 8, 9, 10]);
});

test("the runner's own lines are under the limit too, and the last of them are kept", async () => {
  const { logs, text } = recorded(undefined, { sequence: 0, bytes: { network: LOG_LIMIT_BYTES } });
  for (let line = 1; line <= 5000; line++) logs.note(`CONNECT host-${line}`, "network");
  await logs.close();
  expect(text().length).toBeLessThan(LOG_TAIL_BYTES + 200);
  expect(text()).toMatch(/CONNECT host-5000\n$/);
});

test("no part of a secret is kept where the limit cuts through it", async () => {
  const key = "sk-live-0123456789abcdefghij";
  const { logs, text } = recorded(new Scrubber({ KEY: key }), {
    sequence: 0,
    bytes: { agent: LOG_LIMIT_BYTES - 12 },
  });
  const output = logs.open("agent");
  output.write(Buffer.from(key + key));
  output.write(Buffer.alloc(LOG_TAIL_BYTES - 10, " "));
  output.end();
  logs.note(`refused ${key}`);
  await logs.close();
  expect(text()).not.toMatch(/sk-live|abcdefghij/);
  expect(text()).toContain("refused [secret KEY]");
});

test("a writer is made to wait while the disk is behind", async () => {
  let catchUp;
  const disk = new Promise((resolve) => (catchUp = resolve));
  const output = new Logs(() => disk).open("agent");
  const chunk = Buffer.alloc(MAX_LOG_EVENT_CHARS, "a");
  for (let written = 0; written < 1024 * 1024; written += chunk.length)
    expect(output.write(chunk)).toBeUndefined();
  const wait = output.write(chunk);
  expect(await Promise.race([wait, new Promise((resolve) => setImmediate(resolve, "waiting"))])).toBe(
    "waiting",
  );
  catchUp();
  await wait;
  expect(output.write(chunk)).toBeUndefined();
});
