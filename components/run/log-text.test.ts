import { expect, test } from "vitest";
import { plainText } from "./log-text";

test("a redrawn line keeps its last state, and nothing hidden survives", () => {
  expect(plainText("10%\r50%\r100%\r\nok\tdone\x07\u202e\r\n")).toBe("100%\nok\tdone\n");
});
