import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { zip } from "../bundle/testing/archives";
import { asBytes, log, read, refusalOf, sample, scoresOf, stated } from "./testing/files";

const entryOf = async (content, options?) => (await read({ "log.json": content }, options)).entries[0];

test("samples are tasks and epochs are runs", async () => {
  const spent = { working_time: 900, model_usage: { a: { total_cost: 0.5 }, b: { total_cost: 0.25 } } };
  const samples = [sample(7, "C", spent), sample(7, "I", { epoch: 2, model_usage: { a: {} } })];
  const config = { epochs: 2, time_limit: 7200, cost_limit: 10 };
  expect(await entryOf(log(samples, { scores: [stated(0.5)], solver: "react", config }))).toMatchObject({
    name: "react (acme/m1)",
    model: "acme/m1",
    date: "2026-03-01",
    budget: { hours: 2, usd: 10 },
    claims: [{ stat: "mean", score: 0.5 }],
    runs: [
      { task: "quiz/7", run: "log1-1", values: [{ metric: null, value: 1 }], costUsd: 0.75, hours: 0.25 },
      { task: "quiz/7", run: "log1-2", values: [{ metric: null, value: 0 }], costUsd: null, hours: null },
    ],
  });
});

test.each([
  ["C", 1],
  ["P", 0.5],
  ["I", 0],
  ["N", 0],
  [true, 1],
  [false, 0],
  ["Yes", 1],
  ["false", 0],
  ["0.25", 0.25],
  [-3, -3],
  ["B", null],
  ["", null],
  ["0x10", null],
  [[1], null],
  ["constructor", null],
])("the value %j counts as %j", async (value, expected) => {
  expect(scoresOf(await entryOf(log([sample(1, value), sample(2, 1)])))[0]).toEqual(["quiz/1", expected]);
});

test("field case 8: a header's total is a claim, as a number or as text", async () => {
  for (const total of [0.9, "0.9"]) {
    const { claims } = await entryOf(log([sample(1, 0.4)], { scores: [stated(total)] }));
    expect(claims).toMatchObject([{ stat: "mean", score: 0.9 }]);
  }
});

test("a bare NaN is no result, and the same word in a text is left alone", async () => {
  const text = JSON.stringify(log([sample('say "NaN" \\', 111), sample("z", 1, { loss: 222 })]))
    .replace("111", "NaN")
    .replace("222", "-Infinity");
  const { entries, notices } = await read({ "log.json": text });
  expect(scoresOf(entries[0])).toEqual([
    ['quiz/say "NaN" \\', null],
    ["quiz/z", 1],
  ]);
  expect(notices).toEqual([expect.stringContaining("1 sample ended in an error or with no valid score")]);
});

test("the main scorer gives the score, and the parts of a dictionary are metrics", async () => {
  const samples = [
    { id: 1, scores: { parts: { value: { f1: 0.2, exact: "C", why: "text" } }, match: { value: "I" } } },
  ];
  const scores = [
    stated(0),
    stated(0.2, { name: "f1", scorer: "parts" }),
    stated(1, { name: "exact", scorer: "parts" }),
  ];
  const plain = await read({ "log.json": log(samples, { scores }) });
  expect(scoresOf(plain.entries[0])).toEqual([["quiz/1", 0]]);
  expect(plain.notices).toEqual([expect.stringContaining('main scorer, "match". Left out: "parts"')]);

  const parts = {
    claims: [{ score: 0.6 }],
    runs: [
      {
        values: [
          { metric: "exact", value: 1 },
          { metric: "f1", value: 0.2 },
        ],
      },
    ],
  };
  expect(await entryOf(log(samples, { scores, headline: { scorer: "parts" } }))).toMatchObject(parts);
  expect(await entryOf(log(samples, { scores }), { metric: "parts" })).toMatchObject(parts);
  expect(await entryOf(log(samples, { scores }), { metric: "f1" })).toMatchObject({
    claims: [{ score: 0.2 }],
    runs: [{ values: [{ metric: null, value: 0.2 }] }],
  });
  expect(await refusalOf({ "log.json": log(samples) }, { metric: "bleu" })).toContain(
    'no score named "bleu"',
  );
});

test.each([
  ["mean", ["mean"]],
  ["max", ["best@3"]],
  ["pass_at_2", ["best@2"]],
  ["median", []],
])("a total under the reducer %s is a claim about %j", async (reducer, stats) => {
  const named = log([sample(1, 1)], { scores: [stated(1, { reducer })], config: { epochs: 3 } });
  const configured = log([sample(1, 1)], {
    scores: [stated(1)],
    config: { epochs: 3, epochs_reducer: [reducer] },
  });
  for (const one of [named, configured])
    expect((await entryOf(one)).claims.map(({ stat }) => stat)).toEqual(stats);
});

test("a log whose samples all crashed counts against the model, and says what it lacks", async () => {
  const crashed = log([{ id: 1, error: { message: "boom" } }], {
    status: "error",
    dataset: { sample_ids: [1, 2, 3] },
  });
  const { entries, notices } = await read({ "log.json": crashed });
  expect(entries[0].runs).toMatchObject([{ status: "failed", values: [] }]);
  expect(notices.slice(0, 2)).toEqual([
    "log.json is the log of a task that stopped on an error.",
    "log.json plans 3 samples and holds 1. The rest are not counted.",
  ]);
});

test.each([
  [[], "has no samples"],
  [[{ id: 1, scores: {} }], "has not been scored"],
  [[sample(1, "B")], "has no score that is a number"],
])("a log of %j is refused alone, and left out with a notice among others", async (samples, reason) => {
  const empty = log(samples, { task_id: "other" });
  expect(await refusalOf({ "a.json": empty })).toContain(`a.json ${reason}`);
  const { notices } = await read({ "a.json": empty, "b.json": log([sample(1, 1)]) });
  expect(notices).toEqual([expect.stringContaining(`Left out: a.json ${reason}`)]);
});

test("a retry replaces the log that it retried, and another log adds runs", async () => {
  const { entries, notices } = await read({
    "first.json": log([{ id: 1, error: "boom" }]),
    "retry.json": log([sample(1, 1)], { created: "2026-03-02T10:00:00Z" }),
    "other.json": log([sample(1, 0)], { task_id: "log2", task_args: { hard: true } }),
  });
  expect(entries[0].runs.map(({ run, values }) => [run, values[0].value])).toEqual([
    ["log1-1", 1],
    ["log2-1", 0],
  ]);
  expect(notices).toEqual([
    "Left out: first.json was retried, as retry.json.",
    expect.stringContaining("with different arguments or model settings, and the runs are pooled"),
  ]);
});

test("logs of one model under different settings are pooled with a notice", async () => {
  const under = (task_id, config) => ({ ...log([sample(1, 1)], { task_id }), plan: { config } });
  const noticesFor = async (config) =>
    (await read({ "a.json": under("a", { reasoning_effort: "low" }), "b.json": under("b", config) })).notices;
  expect(await noticesFor({ reasoning_effort: "high" })).toEqual([expect.stringContaining("model settings")]);
  expect(await noticesFor({ reasoning_effort: "low", max_connections: 3, seed: 2 })).toEqual([]);
});

const { samples, ...header } = log([sample(1, "C"), sample(2, "I")], { scores: [stated(0.5)] });

/** One frame of one block that is stored as it is, which is all that Zstandard can be without a compressor. */
function zstdMember([name, content]) {
  const frame = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x50, 0, 0, 0]);
  frame.writeUIntLE((content.length << 3) | 1, 6, 3);
  return {
    name,
    method: 93,
    content: Buffer.concat([frame, content]),
    size: content.length,
    crc: crc32(content),
  };
}

test("a .eval log reads as its .json does, in deflate or Zstandard, with its transcripts unread", async () => {
  const members = asBytes({
    "header.json": header,
    "summaries.json": samples,
    "samples/1_epoch_1.json": "{",
  });
  const expected = await read({ "log.json": { ...header, samples } });
  expect(await read({ "log.eval": zip(members) })).toEqual(expected);
  expect(await read({ renamed: zip(Object.entries(members).map(zstdMember)) })).toEqual(expected);
  expect(await read({ "log.eval": zip(members), "log.json": { ...header, samples } })).toEqual(expected);
});

test("an unfinished .eval log is read from its journal, where the last word on a sample counts", async () => {
  const journal = asBytes({
    "_journal/start.json": { version: 2, eval: header.eval },
    "_journal/summaries/1.json": [{ id: 1, epoch: 1, error: "boom" }],
    "_journal/summaries/2.json": samples,
  });
  const { entries, notices } = await read({ "log.eval": zip(journal) });
  expect(scoresOf(entries[0])).toEqual([
    ["quiz/1", 1],
    ["quiz/2", 0],
  ]);
  expect(notices).toEqual(["log.eval is the log of a task that has not finished."]);
});
