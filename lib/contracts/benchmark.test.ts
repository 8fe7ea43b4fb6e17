import { expect, test } from "vitest";
import { benchmarkManifestSchema } from "./benchmark";

const BASE = { slug: "day", name: "Day", time_sec: 100, budget_usd: 10, cpus: 1, memory_mb: 64, disk_mb: 64 };
const extension = (change) => ({ ...BASE, slug: "more", extends: "day", time_sec: 200, ...change });
const read = (...tracks) =>
  benchmarkManifestSchema.safeParse({ name: "Bench", summary: "", normalization: "none", tracks });

test("only a track that extends another, or overrides its tasks, stores that it does", () => {
  const [base, more] = read(BASE, extension({ overrides_tasks: true })).data.tracks;
  expect(Object.keys(more.limits).filter((key) => !(key in base.limits))).toEqual([
    "extends",
    "overridesTasks",
  ]);
});

test.each([
  ["an unknown track", [BASE, extension({ extends: "week" })], /must be one of the \[\[tracks\]\] before it/],
  ["itself", [BASE, extension({ extends: "more" })], /before it/],
  ["a later track, which would make it the default", [extension(), BASE], /before it/],
  [
    "by time that is no total",
    [BASE, extension({ time_sec: 100 })],
    /totals: time_sec must be more than 100/,
  ],
  ["by money that is no total", [BASE, extension({ budget_usd: 5 })], /budget_usd at least 10/],
  ["with less disk", [BASE, extension({ disk_mb: 32 })], /workspaces must fit/],
])("a track cannot extend %s", (_, tracks, message) => {
  expect(read(...tracks).error.issues).toMatchObject([{ message: expect.stringMatching(message) }]);
});
