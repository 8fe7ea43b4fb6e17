import { DrizzleQueryError } from "drizzle-orm";
import { expect, test } from "vitest";
import { Refusal } from "@/lib/contracts/errors";
import { outageOf } from "./outages";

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
