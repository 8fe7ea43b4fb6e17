import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { tidyWorkspace } from "./tidy";

async function tidied(files, room) {
  const dir = folderOf(
    Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, Buffer.alloc(bytes)])),
  );
  const before = readdirSync(dir, { recursive: true }).sort();
  const notices = await tidyWorkspace(dir, { bytes: Infinity, entries: Infinity, ...room });
  return { before, notices, left: readdirSync(dir, { recursive: true }).sort() };
}

const many = (prefix, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${prefix}${n}`, 0]));

test("the largest files go first, and no more than must", async () => {
  const { left, notices } = await tidied({ answer: 10, model: 500, "a/dump": 900 }, { bytes: 600 });
  expect(left).toEqual(["a", "answer", "model"]);
  expect(notices).toEqual(['Left out of the workspace, because it was too large to save: "a/dump".']);
});

test.for(["cache/deep/", "out/sub/junk", "junk"])(
  "a flood of files named %s… spares the results",
  async (prefix) => {
    const files = { "out/answer": 1, "src/a/main": 1, ...many(prefix, 200) };
    const { left } = await tidied(files, { entries: 50 });
    expect(left).toEqual(expect.arrayContaining(["out/answer", "src/a/main"]));
    expect(left).toHaveLength(50);
  },
);

test("any tree ends within its room, and one that fits is untouched", async () => {
  const name = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.array(name, { maxLength: 20 }), fc.nat(30), async (folders, entries) => {
      const files = Object.fromEntries(folders.map((parts, n) => [[...parts, n].join("/"), 1]));
      const { before, left } = await tidied(files, { entries });
      expect(left.length).toBeLessThanOrEqual(entries);
      if (before.length <= entries) expect(left).toEqual(before);
    }),
  );
});
