import fc from "fast-check";
import { expect, test } from "vitest";
import { readAtif } from "./read";
import { JsonScanner, TOO_LONG } from "./scanner";
import { atifStep } from "./write";

async function* inPieces(whole, size) {
  for (let at = 0; at < whole.length; at += size) yield whole.slice(at, at + size);
}

async function read(text, size = 7) {
  const items = [];
  try {
    for await (const item of readAtif(inPieces(Buffer.from(text), size))) items.push(item);
    return { items, steps: items.flatMap(({ step }) => step ?? []) };
  } catch (error) {
    return { items, fault: `${error.code}: ${error.message}` };
  }
}

const STEP = {
  step_id: 1,
  timestamp: "2026-01-01T10:00:00.123456",
  source: "agent",
  model_name: "m",
  message: "Grüße 😀",
  reasoning_content: "Hm.",
  tool_calls: [{ tool_call_id: "a", function_name: "edit", arguments: { text: '\\"}]\n', n: 1, all: [{}] } }],
  observation: { results: [{ source_call_id: "a", content: "ok" }] },
  metrics: { prompt_tokens: 5, completion_tokens: 2, cached_tokens: 1, cost_usd: 0.25 },
  extra: { mood: "calm" },
};
const written = (step) =>
  JSON.parse(JSON.stringify(atifStep({ ...step, number: 1, attempt: 1, conversation: 1, link: null })));

test("a step is written as it was read", async () => {
  const { steps } = await read(JSON.stringify({ steps: [STEP] }));
  expect(written(steps[0])).toEqual({
    ...STEP,
    extra: { mood: "calm", assay: { step: 1, attempt: 1, conversation: 1 } },
  });
});

test("a step that breaks ATIF's rules is written within them, with nothing dropped", async () => {
  const { steps } = await read(JSON.stringify({ steps: [{ ...STEP, source: "user", timestamp: "noon" }] }));
  const step = written(steps[0]);
  expect(Object.keys(step)).toEqual(["step_id", "source", "message", "observation", "extra"]);
  expect(step.observation.results).toEqual([{ content: "ok", extra: { source_call_id: "a" } }]);
  expect(step.extra.assay.tool_calls).toEqual(STEP.tool_calls);
});

test("numbers written as text, and times as Python takes them, are read", async () => {
  const step = { source: "agent", timestamp: "2026-01-01 10:00:00+0530", metrics: { cost_usd: "0.5" } };
  const { steps } = await read(JSON.stringify({ steps: [step] }));
  expect(steps[0].facts).toEqual({ at: "2026-01-01T10:00:00+05:30", costNanoUsd: 5e8 });
});

test("any JSON value is found whole, wherever the chunks break", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.jsonValue()), fc.integer({ min: 1, max: 9 }), async (values, size) => {
      const text = JSON.stringify(values, null, size % 2);
      const scanner = new JsonScanner(inPieces(text, size), { chars: 1e6, depth: 1000 });
      const found = [];
      for await (const index of scanner.items()) found[index] = await scanner.value();
      expect(found).toEqual(JSON.parse(text));
    }),
    { seed: 1 },
  );
});

test("a value that is too long is passed over", async () => {
  const scanner = new JsonScanner(inPieces(`["${'\\"'.repeat(20)}", 2]`, 3), { chars: 10, depth: 5 });
  const found = [];
  for await (const index of scanner.items()) found[index] = await scanner.value();
  expect(found).toEqual([TOO_LONG, 2]);
});

test("a mark, CRLF, Python's NaN, media and embedded sub-agents are read", async () => {
  const image = { type: "image", source: { media_type: "image/png", path: "plot.png" } };
  const file = {
    steps: [
      { source: "user", message: [{ type: "text", text: "See" }, image], metrics: { cost_usd: "NAN" } },
      7,
    ],
    subagent_trajectories: [{ trajectory_id: "sub", agent: { name: "inner" }, steps: [{ source: "agent" }] }],
    agent: { name: "outer", version: 2 },
  };
  const { items } = await read(
    `\uFEFF${JSON.stringify(file, null, 2).replaceAll("\n", "\r\n").replace('"NAN"', "NaN")}`,
  );
  expect(items).toMatchObject([
    {
      thread: { id: null },
      step: { parts: [{ text: "See\n[image: plot.png]" }], facts: { costNanoUsd: undefined } },
    },
    { type: "skipped", reason: 'steps[1] has no "source" of system, user or agent' },
    { thread: { id: "sub" } },
    { agent: { name: "outer", version: "2" } },
  ]);
});

test.each([
  ["", 0, "it is empty"],
  ["[]", 0, "it is not a JSON object in UTF-8"],
  ['{"messages": []}', 0, 'it is not in ATIF, since it has no list of "steps"'],
  ['{"steps": [{"source": "user"}, {"source": "ag', 1, "it is cut short"],
  ['{"steps": [{"source": "user"}, {source}]}', 1, "it is not valid JSON"],
  ['{"steps": []} {}', 0, "more text follows its JSON object"],
  [`{"steps": [${"[".repeat(101)}`, 0, "it is nested more than 100 levels deep"],
  ['{"subagent_trajectories": ['.repeat(12), 0, "its sub-agents are nested more than 10 deep"],
])("broken file %# keeps the steps before its fault, and names that", async (text, steps, fault) => {
  const found = await read(text);
  expect([found.items.length, found.fault]).toEqual([steps, `invalid: ${fault}`]);
});
