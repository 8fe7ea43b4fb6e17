import { expect, test } from "vitest";
import { groupFiles, withLineEndsOf } from "./file-list";

test("files are listed by who sees them, with what is not saved yet", () => {
  const saved = ["task.toml", "tests/test.sh", "environment/tests/a", "instruction.md"].map((path) => ({
    path,
    bytes: 0,
  }));
  const edits = [
    { path: "tests/test.sh", text: "" },
    { path: "solution/solve.sh", base64: "" },
    { path: "environment/tests/a", text: null },
  ];
  const listed = (search) =>
    groupFiles(saved, edits, search).map(({ title, files }) => [
      title,
      ...files.map(({ path, change }) => `${path} ${change}`),
    ]);
  expect(listed("")).toEqual([
    ["The agent sees", "instruction.md null", "environment/tests/a removed"],
    ["The grader, hidden", "tests/test.sh edited"],
    ["The solution, hidden", "solution/solve.sh new"],
    ["Settings and other files", "task.toml null"],
  ]);
  expect(listed(" SOLVE")).toEqual([["The solution, hidden", "solution/solve.sh new"]]);
});

test("a file keeps its line ends", () => {
  expect(withLineEndsOf("a\r\nb\r\n", "a\nc\n")).toBe("a\r\nc\r\n");
  expect(withLineEndsOf("a\nb\n", "a\nc\n")).toBe("a\nc\n");
});
