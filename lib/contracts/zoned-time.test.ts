import { expect, test } from "vitest";
import { parseFields } from "@/lib/formats/fields";
import { readToml } from "@/lib/formats/toml";
import { admissionTableSchema } from "./admission";
import { formatZonedTime } from "./format-time";
import { zonedTimeSchema } from "./zoned-time";

test.each([
  ["2026-10-02T00:00-03:00", "2026-10-02T00:00:00-03:00"],
  [" 2026-10-02 00:00:00.000 -0300 ", "2026-10-02T00:00:00-03:00"],
  ["2026-10-02 00:00 UTC−03:00", "2026-10-02T00:00:00-03:00"],
  ["2026-10-02T23:59:59-12", "2026-10-02T23:59:59-12:00"],
  ["2026-10-02T08:45+05:45", "2026-10-02T08:45:00+05:45"],
  ["2026-10-02t03:00z", "2026-10-02T03:00:00Z"],
  ["2026-10-02 03:00 UTC", "2026-10-02T03:00:00Z"],
  ["2026-10-02T03:00+00:00", "2026-10-02T03:00:00Z"],
])("%s is %s", (typed, stored) => {
  expect(zonedTimeSchema.parse(typed)).toBe(stored);
});

test.each([
  ["2026-10-02T00:00", /needs its zone/],
  ["2026-10-02", /a date and time with its zone/],
  ["02/10/2026 00:00 BRT", /a date and time with its zone/],
  ["2026-02-30T00:00Z", /not on the calendar/],
  ["2026-10-02T24:00Z", /not on the calendar/],
  ["2026-10-02T00:00+25:00", /not on the calendar/],
])("%s is refused", (typed, message) => {
  expect(zonedTimeSchema.safeParse(typed).error.message).toMatch(message);
});

test("a time is shown in its own zone and in UTC, whose day may differ", () => {
  expect(formatZonedTime("2026-10-02T23:59:59-12:00")).toBe(
    "2026-10-02 23:59:59 UTC−12:00 (2026-10-03 11:59:59 UTC)",
  );
  expect(formatZonedTime("2026-10-02T03:00:00Z")).toBe("2026-10-02 03:00 UTC");
});

test("TOML's own times keep their offset, and one with none is refused", () => {
  const read = (text) => parseFields(admissionTableSchema, readToml(Buffer.from(text), "b.toml"), "b.toml");
  for (const time of ["2026-10-02T00:00-03:00", "2026-10-02 00:00:00-03:00", '"2026-10-02T00:00-03:00"'])
    expect(read(`closes_at = ${time}`).closesAt).toBe("2026-10-02T00:00:00-03:00");
  expect(() => read("closes_at = 2026-10-02T00:00:00")).toThrow(/closes_at: needs its zone/);
  expect(() => read("closes_at = 2026-10-02")).toThrow(/closes_at: must be a date and time/);
  expect(() => read("opens_at = 2026-10-02T03:00:00Z\ncloses_at = 2026-10-02T00:00:00-03:00")).toThrow(
    /must be after the opening/,
  );
  expect(() => read("period_days = 7")).toThrow(/needs per_lab/);
});
