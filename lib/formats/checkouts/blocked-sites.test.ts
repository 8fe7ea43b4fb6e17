import { expect, test } from "vitest";
import { readBlockedSites } from "./blocked-sites";

test("blocked addresses become whole sites", () => {
  const sites = (text) => readBlockedSites(Buffer.from(text), "list.yaml");
  expect(
    sites(`\ufeffurls:\r
  - https://www.Papers.example/abs/1 # The paper\r
  - export.papers.example/abs/1\r
  - forum.example?id=7\r
patterns: ["*mirror.example*1*", "*2501.13198*", "*long.474*", "*a*title*"]`),
  ).toEqual(["forum.example", "mirror.example", "papers.example"]);
  expect(() => sites("")).toThrow("lists neither urls nor patterns");
  expect(() => sites("urls: [a b]")).toThrow('"a b" is not a host');
  expect(() => sites("urls: [a")).toThrow(/list.yaml is not valid YAML: .*line 1/);
  expect(() => sites("patterns:\n  - *title*")).toThrow("list.yaml is not valid YAML");
});
