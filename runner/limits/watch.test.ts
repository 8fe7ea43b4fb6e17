import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MB } from "@/lib/contracts/amounts";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { restAfter } from "./rest";
import { Watch } from "./watch";

/** A plain folder stands in for a cgroup of 100 MB in which the kernel has killed a process. */
function checkAfterKill(version, files) {
  const dir = tempDir();
  const all = { limit_in_bytes: 100 * MB, max: 100 * MB, oom_control: "oom_kill 1", ...files };
  for (const [name, text] of Object.entries(all)) writeFileSync(`${dir}/memory.${name}`, `${text}\n`);
  const cgroup = { version, dirs: { memory: dir } };
  return new Watch({ processes: null, cgroup }, [], { memoryMb: 100 }).checkProcesses();
}

test.for([
  [1, { max_usage_in_bytes: 40 * MB }],
  [2, { events: "max 7\noom 0\noom_kill 1" }],
])("version %i: a kill within the limit is the host's fault", async ([version, files]) => {
  await expect(checkAfterKill(version, files)).rejects.toThrow("The host ran out of memory");
});

test.for([
  ["near the limit", 1, { max_usage_in_bytes: 99 * MB }],
  ["at the limit with swap", 1, { max_usage_in_bytes: 40 * MB, "memsw.max_usage_in_bytes": 100 * MB }],
  ["with no peak to read", 1, {}],
  ["after the cgroup ran out", 2, { events: "max 7\noom 1\noom_kill 1" }],
])("a kill %s is the run's own", async ([, version, files]) => {
  expect(await checkAfterKill(version, files)).toMatchObject({ limit: "memory" });
});

test.for([
  ["a cheap check", { costMs: 1 }, 100],
  ["a costly one, far from the limit", {}, 19_800],
  ["a very costly one", { costMs: 2000 }, 60_000],
  ["a job that has just begun", { ageMs: 1000 }, 800],
  ["a job that could soon reach the limit", { safeMs: 3000 }, 3000],
  ["a job at the limit", { safeMs: 0 }, 800],
])("the rest after %s", ([, given, expected]) => {
  expect(restAfter({ costMs: 200, ageMs: 3_600_000, safeMs: 100_000, ...given })).toBe(expected);
});
