import stripAnsi from "strip-ansi";
import { Refusal } from "@/lib/contracts/errors";
import type { GradeNotes } from "@/lib/contracts/findings";
import { fieldsOf, parseJson } from "./json";
import { decodeText } from "./text";
import { formatBytes, formatCount } from "./wording";

export const CTRF = "ctrf.json";
export const MAX_CTRF_BYTES = 8 * 1024 * 1024;
const MAX_TESTS = 1000;
const MAX_NAME_CHARS = 300;
const STATUSES = ["passed", "failed", "skipped", "pending", "other"];

interface ReportedTest {
  name: string;
  status: string;
}

const refuse = (reason: string) => new Refusal("invalid", `${CTRF} ${reason}`);

/** The tests of a report in the Common Test Report Format, but for those that were skipped. */
export const readCtrf = (bytes: Uint8Array) => withoutSkipped(readAllTests(bytes));

export const withoutSkipped = (tests: ReportedTest[]): NonNullable<GradeNotes["tests"]> =>
  tests.flatMap(({ name, status }) => (status === "skipped" ? [] : [{ name, passed: status === "passed" }]));

export function readAllTests(bytes: Uint8Array): ReportedTest[] {
  if (bytes.length > MAX_CTRF_BYTES) throw refuse(`is larger than ${formatBytes(MAX_CTRF_BYTES)}.`);
  const { tests } = fieldsOf(fieldsOf(parseJson(decodeText(bytes, CTRF).text, CTRF)).results);
  if (!Array.isArray(tests)) throw refuse("has no list at results.tests.");
  // A part of the list would give a wrong share of passes.
  if (tests.length > MAX_TESTS) throw refuse(`has more than ${formatCount(MAX_TESTS)} tests.`);

  return tests.map(fieldsOf).map(({ name, status }, index) => {
    const shown =
      typeof name === "string"
        ? stripAnsi(name)
            .replace(/[\p{Cc}\p{Cs}\s]+/gu, " ")
            .trim()
        : "";
    if (shown === "") throw refuse(`has no name for test ${index + 1}.`);
    if (typeof status !== "string" || !STATUSES.includes(status))
      throw refuse(`gives test ${index + 1} a status that is none of ${STATUSES.join(", ")}.`);
    return { name: shown.slice(0, MAX_NAME_CHARS).replace(/\p{Cs}$/u, ""), status };
  });
}
