import { expect, test } from "vitest";
import { refusalFrom } from "./testing/refusal";
import { readYaml } from "./yaml";

test.each([
  ["lists within lists", `a:\n  ${"- ".repeat(20_000)}b\nc: d\n`, "invalid: a.yaml nests too deeply"],
  ["brackets within brackets", "[".repeat(5000), "invalid: a.yaml nests too deeply"],
  ["a large file", "#".repeat(300_000), "too-large: a.yaml is larger than 256 KB"],
])("%s: refused by name", (_, text, message) => {
  expect(refusalFrom(() => readYaml(Buffer.from(text), "a.yaml"))).toContain(message);
});
