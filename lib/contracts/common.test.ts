import { expect, test } from "vitest";
import { textSchema, webUrlSchema } from "./common";

test.each([
  ["a text", textSchema(100)],
  ["an address", webUrlSchema],
])("%s that the database could not store is refused", (_, schema) => {
  expect(schema.parse("https://a.test/😀")).toBe("https://a.test/😀");
  for (const odd of ["\0a", "\ud800"]) expect(() => schema.parse(`https://a.test/${odd}`)).toThrow(/NUL/);
});
