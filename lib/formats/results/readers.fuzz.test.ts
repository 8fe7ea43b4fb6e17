import fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "@/lib/contracts/errors";
import { tarGz, zip } from "../bundle/testing/archives";
import { asBytes, job, jsonLines, log, metrRun, read, sample, stated, trial } from "./testing/files";

const times = { started_at: "2026-01-01T00:00:00Z", finished_at: "2026-01-01T01:00:00Z" };
const JOB = job(
  [
    trial("a", 1, { ...times, agent_execution: times, agent_result: { cost_usd: 1 } }),
    trial("b", { x: 1, y: 0 }),
  ],
  0.5,
);
const LOG = log([sample(1, "C", { total_time: 5 }), sample(2, { a: 1 })], {
  scores: [stated(1)],
  config: { epochs: 1, time_limit: 60 },
});
const METR = [1, 2].map((id) => metrRun(id, 1, { time_limit: 60, started_at: 1, completed_at: 2 }));
const { samples, ...header } = LOG;
const EVAL = zip(asBytes({ "header.json": header, "summaries.json": samples }));

/** `read` checks what it gives against the contract, so any other error fails the property. */
const readsOrRefuses = (files) =>
  read(files).then(
    () => undefined,
    (error) => (isRefusal(error) ? undefined : Promise.reject(error)),
  );

test("damaged bytes are read or refused, and never crash the reader", async () => {
  const originals = [
    EVAL,
    zip(asBytes(JOB)),
    tarGz(asBytes(JOB)),
    Buffer.from(JSON.stringify(LOG)),
    Buffer.from(jsonLines(METR)),
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...originals),
      edits,
      fc.option(fc.nat(), { freq: 2 }),
      (original, changes, cut) => {
        const bytes = Buffer.from(original);
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
        return readsOrRefuses({ file: bytes.subarray(0, cut === null ? undefined : cut % bytes.length) });
      },
    ),
    { seed: 7, numRuns: 400 },
  );
});

const placesIn = (value) =>
  value && typeof value === "object"
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

test("any value in any field is read or refused", async () => {
  const odd = fc.oneof(
    fc.constantFrom(
      null,
      0,
      -1,
      1e308,
      5e-324,
      "",
      " ",
      "\0",
      "x".repeat(300),
      "2026-02-31",
      "__proto__",
      [],
      {},
      [null],
      true,
    ),
    fc.jsonValue({ maxDepth: 2 }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(JOB, { "a.json": LOG }, { "a.json": METR }),
      fc.nat(),
      odd,
      (original, place, value) => {
        const files = structuredClone(original);
        const places = placesIn(files);
        const [holder, key] = places[place % places.length];
        holder[key] = value;
        return readsOrRefuses(files);
      },
    ),
    { seed: 7, numRuns: 800 },
  );
});

test("the order of the files never matters", async () => {
  const files = Object.entries({
    ...JOB,
    ...job([trial("a", 0, { id: "z" })], 1, { folder: "two", id: "job-2" }),
  });
  const expected = await read(Object.fromEntries(files));
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(files, { minLength: files.length }), async (shuffled) => {
      expect(await read(Object.fromEntries(shuffled))).toEqual(expected);
    }),
    { seed: 7, numRuns: 20 },
  );
});
