import { DrizzleQueryError } from "drizzle-orm";
import { expect, test } from "vitest";
import { Refusal } from "@/lib/contracts/errors";
import { outageOf } from "../outages";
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

const fault = (code, more = {}) => Object.assign(new Error(code), { code, ...more });
const ofQuery = (cause) => new DrizzleQueryError("select 1", [], cause);

test.each([
  ["a refused connection", fault("ECONNREFUSED"), "down"],
  ["a query on a connection that is reset", ofQuery(fault("ECONNRESET", { syscall: "read" })), "down"],
  ["a database that is starting", ofQuery(fault("57P03")), "down"],
  ["a table that cannot grow", ofQuery(fault("53100")), "database-full"],
  [
    "a full disk that a reader took for bad input",
    new Refusal("invalid", "", { cause: fault("ENOSPC") }),
    "disk-full",
  ],
  ["a client that left", fault("ECONNRESET"), null],
  ["another service that is down", new TypeError("fetch failed", { cause: fault("ECONNREFUSED") }), null],
  ["a broken constraint", ofQuery(fault("23505")), null],
])("outages are told from other errors: %s", (_, error, outage) => {
  expect(outageOf(error)).toBe(outage);
});
