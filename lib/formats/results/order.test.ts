import fc from "fast-check";
import { expect, test } from "vitest";
import { job, read, trial } from "./testing/files";

test("the order of the files never matters", async () => {
  const files = Object.entries({
    ...job([trial("a", 1), trial("b", { x: 1, y: 0 })], 0.5),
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
