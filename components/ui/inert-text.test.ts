import { expect, test } from "vitest";
import { inertText } from "./inert-text";

test("in a file, what would act is shown as a sign", () => {
  expect(inertText("a\x1b[2J\tb\r\n\u202egpj.exe\x9b")).toBe("a⟨U+001B⟩[2J\tb\n⟨U+202E⟩gpj.exe⟨U+009B⟩");
});
