import { expect, test } from "vitest";
import { disagreements, termsOf } from "./terms";

const terms = (folder, change = {}) =>
  termsOf({ secret: "the secret", masterKeys: [], s3: { bucket: "b", prefix: "p/" }, folder, ...change });
const between = (ours, theirs = {}) => disagreements(terms("ours", ours), terms("theirs", theirs));

test.each([
  [{ secret: "another" }, {}, /same ASSAY_SECRET/],
  [{ s3: null }, { s3: null }, /data folder are out of the other's reach/],
  [{ s3: { bucket: "b", prefix: "q/" } }, {}, /in s3:\/\/b\/p\/, and this one in s3:\/\/b\/q\//],
  [{ masterKeys: ["new", "old"] }, { masterKeys: ["old"] }, /ASSAY_MASTER_KEYS/],
  [{ masterKeys: ["old"] }, { masterKeys: ["new", "old"] }, /ASSAY_MASTER_KEYS/],
  [{ folder: "theirs" }, {}, /a copy of the other's/],
])("a portal with %j cannot run beside one with %j", (ours, theirs, reason) => {
  expect(between(ours, theirs)).toEqual([expect.stringMatching(reason)]);
});

test("a master key can be changed one portal at a time, and no key is stored", () => {
  const steps = [[], ["the secret", "old"], ["old"], ["old", "new"], ["new", "old"], ["new"]];
  for (const [index, masterKeys] of steps.slice(1).entries())
    expect(between({ masterKeys }, { masterKeys: steps[index] })).toEqual([]);
  expect(JSON.stringify(terms("f", { masterKeys: ["the key"] }))).not.toMatch(/the (secret|key)/);
});
