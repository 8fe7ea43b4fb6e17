import fc from "fast-check";
import { expect, test } from "vitest";
import { TRAJECTORY_LIMITS, trajectoryRecordSchema } from "@/lib/contracts/atif";
import { Scrubber } from "../scrub";
import { BATCH_BYTES } from "./journal";
import { Recorder } from "./recorder";
import { call, exchange, result, says, shellTurns, system, user } from "./testing/exchanges";
import { StepWriter } from "./writer";

function record(exchanges, { earlier = [], secrets = {}, limits = {} } = {}) {
  const records = [];
  const journal = {
    bytes: 0,
    add(record) {
      records.push(trajectoryRecordSchema.parse(record));
      journal.bytes += JSON.stringify(record).length;
    },
  };
  const writer = new StepWriter(journal, new Scrubber(secrets), undefined, {
    ...TRAJECTORY_LIMITS,
    ...limits,
  });
  const recorder = new Recorder(writer, new Set(earlier));
  for (const one of exchanges) recorder.record(one);

  const steps = records.filter(({ type }) => type === "step").map((step) => ({ ...step, texts: [] }));
  for (const { type, step, part, text } of records)
    if (type === "text") steps[step].texts[part] = (steps[step].texts[part] ?? "") + text;
  return { records, steps, lines: steps.map(({ source, texts }) => `${source}: ${texts.join(" | ")}`) };
}

test("each message is recorded once, and a result joins its call", () => {
  const { lines, steps } = record(shellTurns(3));
  expect(lines).toEqual([
    "system: Be brief.",
    "user: Solve c.",
    'agent: shell | echo "1" | output 1',
    'agent: shell | echo "2" | output 2',
    'agent: shell | echo "3"',
  ]);
  expect(steps.map(({ conversation, link }) => [conversation, link])).toEqual(Array(5).fill([0, undefined]));
  expect(steps[2]).toMatchObject({
    tools: ["shell"],
    facts: {
      promptTokens: 123,
      cachedTokens: 20,
      completionTokens: 10,
      costNanoUsd: 1_500_000,
      durationMs: 2000,
    },
  });
});

test("conversations stay apart however their calls interleave, even with the same call ids", () => {
  const sameIds = (name) =>
    [...shellTurns(4, (turn) => `${name} got ${turn}`)].map((one) => ({
      ...one,
      messages: one.messages.with(1, user(name)),
    }));
  fc.assert(
    fc.property(fc.shuffledSubarray([..."aaaabbbbcccc"], { minLength: 12 }), (order) => {
      const waiting = { a: sameIds("a"), b: sameIds("b"), c: sameIds("c") };
      const { steps } = record(order.map((name) => waiting[name].shift()));
      expect(steps).toHaveLength(18);
      for (const name of "abc") {
        const { conversation } = steps.find(({ texts }) => texts[0] === name);
        const own = steps.filter((step) => step.conversation === conversation);
        expect(own.flatMap(({ texts }) => texts[2] ?? [])).toEqual([1, 2, 3].map((n) => `${name} got ${n}`));
      }
    }),
    { numRuns: 30, seed: 1 },
  );
});

test("a sub-agent has its own conversation, and its caller's result arrives later", () => {
  const prompt = "Find out why the loss diverges after the warm-up.";
  const delegate = says("", call("t", { prompt }, "task"));
  const { lines, steps } = record([
    exchange([user("Go.")], delegate),
    exchange([system("You help."), user(`Context. ${prompt}`)], says("The rate.")),
    exchange([user("Go."), delegate, result("t", "It was the rate.")], says("Fixed.")),
  ]);
  expect(lines[1]).toBe(`agent: task | ${prompt} | It was the rate.`);
  expect(steps.map(({ conversation }) => conversation)).toEqual([0, 0, 2, 2, 2, 0]);
  expect(steps[2].link).toEqual({ kind: "quotes", step: 1 });
});

test("a retry adds only its reply, and the conversation goes on from the one that was kept", () => {
  const [kept, dropped] = [says("", call("a", {})), says("Half a rep")];
  const { lines, steps } = record([
    exchange([user("Go.")], kept),
    exchange([user("Go.")], dropped, { stopReason: null }),
    exchange([user("Go."), kept, result("a", "ok")], says("Done.")),
  ]);
  expect(lines).toEqual(["user: Go.", "agent: shell | ok", "agent: Half a rep", "agent: Done."]);
  expect(steps.slice(2).map(({ link }) => link)).toEqual([
    { kind: "repeats", step: 1 },
    { kind: "follows", step: 1 },
  ]);
});

test("a side question does not double the messages that it shares with the main line", () => {
  const reply = says("", call("a", {}));
  const shared = [user("Go."), reply, result("a", "ok"), user("An hour is left.")];
  const { lines } = record([
    exchange([user("Go.")], reply),
    exchange([...shared, user("Sum up.")], says("So far, little.")),
    exchange(shared, says("On we go.")),
  ]);
  expect(lines.slice(1)).toEqual([
    "agent: shell | ok",
    "user: An hour is left.",
    "user: Sum up.",
    "agent: So far, little.",
    "agent: On we go.",
  ]);
});

test("a reply that the agent rewords, or drops, still holds the conversation together", () => {
  const { lines, steps } = record([
    exchange([user("Go.")], says("<think>Hm.</think> One.")),
    exchange([user("Go."), says("One."), user("More.")], says("Not a command.")),
    exchange([user("Go."), says("One."), user("More."), user("Bad format.")], says("Two.")),
  ]);
  expect(lines.slice(2)).toEqual([
    "user: More.",
    "agent: Not a command.",
    "user: Bad format.",
    "agent: Two.",
  ]);
  expect(new Set(steps.map(({ conversation }) => conversation)).size).toBe(1);
});

test("a context that is cut, cleared or summed up adds only the summary", () => {
  const turns = [...shellTurns(6)];
  const compact = ({ messages, ...rest }, kept) => ({
    ...rest,
    messages: [messages[0], user("Summary so far."), ...messages.slice(-kept)],
  });
  turns[3].messages[3] = result("c1", "[cleared]");
  const { lines, steps } = record([...turns.slice(0, 4), compact(turns[4], 2), compact(turns[5], 4)]);
  expect(lines).toEqual(record(shellTurns(6)).lines.toSpliced(6, 0, "user: Summary so far."));
  expect(steps[6].facts.inserted).toBe(true);
  expect(steps.flatMap(({ facts }) => facts.shortened ?? [])).toEqual([{ from: 8, to: 2 }]);
});

test("a context that keeps its opening and a summary, as Codex's does, is shortened and quotes that summary", () => {
  const turns = [...shellTurns(3)];
  const summary = "Two commands have run, and neither found anything.";
  const { lines, steps } = record([
    ...turns.slice(0, 2),
    exchange([...turns[2].messages, user("Sum up.")], says(summary)),
    exchange([...turns[0].messages, user(`So far: ${summary}`)], says("Done.")),
  ]);
  expect(lines.slice(6)).toEqual([`user: So far: ${summary}`, "agent: Done."]);
  expect([steps[6].link, steps[7].facts.shortened]).toEqual([
    { kind: "quotes", step: 5 },
    { from: 6, to: 2 },
  ]);
});

test("of a system prompt that changes, only the new lines are kept, and tools are listed once", () => {
  const turns = [...shellTurns(3)].map((one, turn) => ({
    ...one,
    tools: [{ name: "shell" }],
    messages: one.messages.with(0, system(`Be brief.\n${turn > 0 ? 5 : 9} minutes are left.`)),
  }));
  const { lines } = record(turns);
  expect(lines.filter((line) => line.startsWith("system"))).toEqual([
    "system: Be brief.\n9 minutes are left.",
    "system: 5 minutes are left.",
  ]);
  expect(lines.filter((line) => line.includes('{"name":"shell"}'))).toHaveLength(1);
});

test("where the provider holds the history, a result finds its call by id", () => {
  const held = { api: "responses", continues: true };
  const { lines, steps } = record([
    exchange([user("A")], says("", call("a", {})), { api: "responses" }),
    exchange([user("B")], says("", call("b", {})), { api: "responses" }),
    exchange([result("a", "for A")], says("Done."), held),
  ]);
  expect(lines[1]).toBe("agent: shell | for A");
  expect(steps[4].conversation).toBe(0);
});

test("history is marked as copied, and left out if it was recorded before an interruption", () => {
  const turns = [...shellTurns(4)];
  const unknown = record(turns.slice(3));
  expect(unknown.steps.map(({ facts }) => facts.copied)).toEqual([
    undefined,
    true,
    true,
    true,
    true,
    undefined,
  ]);

  const earlier = record(turns.slice(0, 3)).steps.flatMap(({ facts }) => facts.digest ?? []);
  const { lines, steps } = record(turns.slice(3), { earlier });
  expect(lines).toEqual(['agent: shell | echo "3" | output 3', 'agent: shell | echo "4"']);
  expect(steps[0].facts).toMatchObject({ copied: true, omitted: 5 });
  expect(steps[0].facts.costNanoUsd).toBeUndefined();
});

test("field case 14: a secret is in no part of a step, even across two pieces or behind JSON's escapes", () => {
  const key = 'pass"word-0123456789abcdef';
  const reply = { ...says(key, call(key, { [key]: { deep: [key] }, plain: key }, key)), reasoning: key };
  const long = `${"x".repeat(32 * 1024 - 10)}${key}`;
  const { records, lines } = record([exchange([system(key), user(long)], reply, { tools: [{ key }] })], {
    secrets: { KEY: key },
  });
  expect(JSON.stringify([records, lines])).not.toMatch(/0123456789|pass\\*"/);
  expect(lines[1]).toMatch(/x\[secret KEY\]$/);
});

test("any text can be stored: a NUL or half a pair is replaced, and no piece splits a pair", () => {
  const { lines } = record([
    exchange([user(`\0\ud800a${"😀".repeat(40_000)}`)], says("", { id: "a", name: "f", arguments: "{oops" })),
  ]);
  expect(lines).toEqual([`user: \uFFFD\uFFFDa${"😀".repeat(40_000)}`, "agent: f | {oops"]);
});

test("each limit is a truncation that says so", () => {
  const long = record([exchange([user(`start${"x".repeat(9990)}end`)], says("ok"))], {
    limits: { stepChars: 4000 },
  });
  expect(long.lines[0]).toMatch(/^user: startx+\n\[5,998 characters were left out.*\]\nx+end$/);

  const calls = Array.from({ length: 10 }, (_, n) => call(`c${n}`, {}));
  const many = record([exchange([user("Go.")], says("", ...calls))], { limits: { stepParts: 8 } });
  expect(many.lines[1]).toContain("[4 more texts were left out");

  for (const [limits, words] of [
    [{ steps: 4 }, "4 steps"],
    [{ bytes: 1024 }, "1 KB"],
  ]) {
    const { records, steps } = record(shellTurns(10), { limits });
    expect(steps.length).toBeLessThanOrEqual(4);
    expect(records.filter(({ type }) => type === "notice")).toEqual([records.at(-1)]);
    expect(records.at(-1).text).toContain(`reached its limit of ${words}`);
  }
});

test("every record fits in a batch, however a step is filled", () => {
  const widest = (length) => "\x01".repeat(length);
  const calls = Array.from({ length: 800 }, (_, n) => call(widest(300), {}, `${n}${widest(300)}`));
  const { records } = record([exchange([user(widest(100_000))], says("", ...calls))]);
  expect(Math.max(...records.map((record) => JSON.stringify(record).length))).toBeLessThan(BATCH_BYTES);
});
