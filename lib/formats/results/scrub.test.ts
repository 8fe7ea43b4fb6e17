import fc from "fast-check";
import { expect, test } from "vitest";
import { resultsSchema } from "@/lib/contracts/results";
import { scrubResults } from "./scrub";
import { job, log, read, refusalOf, sample, trial } from "./testing/files";

// Put together here, so that no scanner takes this file for a leak.
const SECRET = "Qx7Lm2Vb9Tr4Zk8Wd1Hs5Np3";
const KEY = `sk-ant-${SECRET}`;

const withTasks = (tasks) => ({
  format: "table",
  entries: [
    {
      ...{ name: "e", model: null, people: null, budget: null, date: null, claims: [] },
      runs: tasks.map((task) => ({
        task,
        run: "1",
        status: "failed",
        values: [],
        costUsd: null,
        hours: null,
      })),
    },
  ],
});
const scrubbed = (...tasks) => scrubResults(withTasks(tasks)).results.entries[0].runs.map(({ task }) => task);

test.each([
  ["/home/ada/tasks/a", "~/tasks/a"],
  ["/Users/ada/tasks/a", "~/tasks/a"],
  ["/root/tasks/a", "~/tasks/a"],
  ["/mnt/c/Users/ada/a", "~/a"],
  ["/nfs/lab/home/ada/a", "~/a"],
  ["C:\\Users\\Ada King\\tasks\\a", "~\\tasks\\a"],
  ["file:///C:/Users/ada/a", "file://~/a"],
  ["vllm//home/ada/ckpt", "vllm/~/ckpt"],
  ["scout (/home/ada)", "scout (~)"],
  ["two\nlines\x1b[2J", "two\\u000alines\\u001b[2J"],
])("%j becomes %j", (name, clean) => {
  expect(scrubbed(name)).toEqual([clean]);
});

test.each([
  "smart/home/lights",
  "math/root",
  "/rootless",
  "https://example.org/home/page",
  "sk-learn-iris-classification-01",
  "task-0123456789abcdef0123456789",
  "max_tokens=4096",
  "__proto__",
  "日本語 👩‍🔬",
])("%j is left as it is, with no notice", (name) => {
  expect(scrubResults(withTasks([name]))).toEqual({ results: withTasks([name]), notices: [] });
});

test.each([
  KEY,
  `hf_${SECRET}`,
  `ghp_${SECRET}`,
  `assay_${SECRET}`,
  `m?api_key=${SECRET}`,
  `Bearer ${SECRET}`,
  `https://ada:${SECRET}@host/m`,
])("a key is removed from %s", (name) => {
  expect(scrubbed(name)[0]).toMatch(/\[key [0-9a-f]{8}\]/);
  expect(scrubbed(name)[0]).not.toContain(SECRET.slice(0, 8));
});

test("a long name is cut after its key is removed, and is the same whatever is read with it", () => {
  const long = `${"x".repeat(170)} ${KEY} ${"y".repeat(50)}`;
  const [alone] = scrubbed(long);
  expect(alone).toHaveLength(200);
  expect(alone).not.toContain("sk-");
  expect(scrubbed(long, `${long}z`)).toEqual([alone, expect.not.stringContaining(alone)]);
});

test("names that differ still differ, fit the contract, and are not changed by a second pass", () => {
  const piece = fc.constantFrom(
    "/home/ada",
    "/home/bo",
    "~",
    "/a",
    " ",
    "\n",
    "\ud800",
    "😀",
    ` ${KEY} `,
    ` ${KEY}2 `,
    "x".repeat(99),
  );
  const name = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1, maxLength: 30 }), (names) => {
      const clean = scrubbed(...names);
      expect(new Set(clean).size).toBe(names.length);
      expect(resultsSchema.parse(withTasks(clean))).toEqual(withTasks(clean));
      expect(scrubbed(...clean)).toEqual(clean);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test("no key or home folder in a job or a log reaches the results or the notices", async () => {
  const leaky = trial("/home/ada/t", null, {
    trial_uri: "file:///Users/ada/jobs",
    config: { agent: { env: { KEY } } },
    agent_info: { name: KEY, model_info: { name: "/home/ada/m" } },
    exception_info: { exception_type: `Bad ${KEY}`, exception_message: KEY },
  });
  const leakyLog = log([sample(KEY, 1)], {
    model: "hf//Users/ada/m",
    model_args: { api_key: SECRET },
    status: "error",
  });
  for (const files of [job([leaky], 0), { [`${KEY}.json`]: leakyLog }]) {
    const result = await read(files);
    expect(JSON.stringify(result)).not.toMatch(new RegExp(`${SECRET}|/ada`));
    expect(result.notices[0]).toMatch(/^A key or a home folder was removed from \d names/);
  }
});

test("no error quotes a key", async () => {
  for (const content of [
    `{"key": ${KEY}}`,
    trial("a", { [KEY]: "x" }),
    `entry,task,run,score\na,b,1,${KEY}\n`,
  ]) {
    expect(await refusalOf({ file: content })).not.toContain(SECRET.slice(0, 3));
  }
});
