import { expect, test } from "vitest";
import { checkSecretName, readPasted } from "./pasted";

const KEY = "sk-test-0123456789";

test.each([
  [`${KEY}\n`, 0],
  [`\ufeff${KEY}\r\n`, 0],
  [` \u00a0${KEY}\u200b\t\r\r\n\n`, 0],
  [`"${KEY}" \r\n`, 1],
  [`“${KEY}”`, 1],
  [`export MY_API_KEY='${KEY}'\n`, 2],
])("%j reads as the clean key", (pasted, notices) => {
  expect(readPasted("MY_API_KEY", pasted)).toMatchObject({ value: KEY, notices: { length: notices } });
});

test("a key file keeps its lines, and a passphrase its spaces and quotation marks", () => {
  expect(readPasted("PEM", "first line\r\nsecond line\r\n").value).toBe("first line\nsecond line");
  expect(readPasted("PHRASE", '"one" and "two"').value).toBe('"one" and "two"');
});

test.each([
  ["\ufeff\r\n", /is empty/],
  ["1234567\n", /fewer than 8/],
  ["a b c d \\n\\n\\n", /fewer than 8/],
  ["x".repeat(8193), /at most 8 KiB/],
  ["abcd\0efgh", /control characters/],
  ["abcd\ud800efgh", /control characters/],
  ["sk-test-0123\n456789", /line break/],
  ["sk-test-0123…6789", /no API key has/],
])("a value that cannot be a key is refused: %#", (pasted, why) => {
  expect(() => readPasted("MY_API_KEY", pasted)).toThrow(why);
});

test.each(["PATH", "LD_PRELOAD", "ASSAY_SEED", "https_proxy", "OPENAI_BASE_URL", "__proto__"])(
  "no secret may be named %s",
  (name) => expect(() => checkSecretName(name)).toThrow(/kept for a variable/),
);
