import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Scrubber } from ".";

const KEY = "sk-test-Qm7~x?Lp9/Zr2+Tv8>>>Wc4&Yd6=Hn1";
const MARK = "[secret KEY]";
const scrubber = new Scrubber({ KEY });

const base64 = (text) => Buffer.from(text).toString("base64");
const hex = Buffer.from(KEY).toString("hex");
const wrap = (text, width, end) => text.match(new RegExp(`.{1,${width}}`, "g")).join(end);
const noise = (seed, length) =>
  createHash("shake256", { outputLength: length }).update(seed).digest("base64url").slice(0, length);

function streamed(pieces, by = scrubber) {
  const stream = by.stream();
  return Buffer.concat([...pieces.map((piece) => stream.write(Buffer.from(piece))), stream.end()]);
}

test.each([
  ["as it is", KEY],
  ["wrapped by a terminal", wrap(KEY, 17, "\r\n")],
  ["in hex", hex],
  ["in a spaced, upper-case hex dump", wrap(hex.toUpperCase(), 2, " ")],
  ["in an address", encodeURIComponent(KEY)],
  ["in a form", new URLSearchParams({ k: KEY }).toString().slice(2)],
  ["by Python's quote", "sk-test-Qm7~x%3FLp9/Zr2%2BTv8%3E%3E%3EWc4%26Yd6%3DHn1"],
  ["in PHP's JSON", KEY.replace("/", "\\/")],
  ["in Go's JSON", KEY.replaceAll(">", "\\u003e").replace("&", "\\u0026")],
  ["quoted for a shell", KEY.replace(/[~?>&]/g, "\\$&")],
  ["in UTF-16", [...KEY].join("\0")],
])("a key is found %s, wherever the output is cut", (_, form) => {
  const text = `é: ${form};\n`;
  expect(scrubber.text(text)).toBe(`é: ${MARK};\n`);
  const bytes = Buffer.from(text);
  for (let cut = 0; cut <= bytes.length; cut++)
    expect(streamed([bytes.subarray(0, cut), bytes.subarray(cut)]).toString()).toBe(`é: ${MARK};\n`);
});

test.each(["", "a", "u:", "Authorization: Bearer "])(
  "a key is found in base64 that begins with %j",
  (lead) => {
    const plain = base64(`${lead}${KEY} and more`);
    const urlSafe = plain.replaceAll("+", "-").replaceAll("/", "_");
    expect(urlSafe).not.toBe(plain);
    for (const form of [plain, urlSafe, wrap(plain, 20, "\n    "), wrap(plain, 20, "\\n")]) {
      const [before, after, ...rest] = scrubber.text(form).split(MARK);
      expect(rest).toEqual([]);
      // What is left spells the text around it, and at most the one character at each end that the two share.
      const left = (before + after).replace(/\\n|\s/g, "");
      expect(left.length).toBeLessThanOrEqual(plain.length - Math.floor((KEY.length * 4) / 3) + 1);
      expect(streamed([...form]).toString()).toBe(scrubber.text(form));
    }
  },
);

test("a key file is found with other line ends, inside JSON, and line by line", () => {
  const lines = [1, 2, 3].map((line) => `7${noise(`line ${line}`, 63)}`);
  const file = ["-----BEGIN KEY-----", ...lines, "-----END KEY-----"].join("\n");
  const pem = new Scrubber({ KEY: file });
  expect(pem.text(file.replaceAll("\n", "\r\n"))).toBe(MARK);
  expect(pem.text(JSON.stringify(JSON.stringify({ file })))).toBe(`"{\\"file\\":\\"${MARK}\\"}"`);
  expect(pem.text(`2: ${lines[1]}`)).toBe(`2: ${MARK}`);
  expect(pem.text("-----BEGIN KEY-----\nanother")).toBe("-----BEGIN KEY-----\nanother");
});

test("letters beyond ASCII are found in UTF-16 of either order, and in Python's JSON", () => {
  const value = "pässwörd-密码-1";
  const own = new Scrubber({ KEY: value });
  expect(own.find(Buffer.from(value, "utf16le"))).toHaveLength(1);
  expect(own.find(Buffer.from(value, "utf16le").swap16())).toHaveLength(1);
  expect(own.text("p\\u00e4ssw\\u00f6rd-\\u5bc6\\u7801-1")).toBe(MARK);
});

test("a long key that was cut short, and one that follows a backslash, are found", () => {
  const long = `r8_${noise("long", 57)}`;
  const own = new Scrubber({ KEY: long });
  expect(own.text(`${long.slice(0, 30)}…`)).toBe(`${MARK}…`);
  expect(own.text(`…${long.slice(30)}`)).toBe(`…${MARK}`);
  expect(new Scrubber({ KEY: "r8_abcdefgh" }).text("C:\\r8_abcdefgh")).toBe(`C:\\r${MARK}`);
});

test("keys that touch, overlap or hold one another leave nothing of either", () => {
  const own = new Scrubber({ A: "abcdefgh12", B: "gh12345678", C: "xx-abcdefgh12-yy" });
  expect(own.text("abcdefgh12abcdefgh12")).toBe("[secret A][secret A]");
  expect(own.text("(abcdefgh12345678)")).toBe("([secret A])");
  expect(streamed([..."(xx-abcdefgh12-yy)"], own).toString()).toBe("([secret A])");
});

test("a stream holds back only what could begin a key, and gives it up when it does not", () => {
  const stream = scrubber.stream();
  const write = (text) => stream.write(Buffer.from(text)).toString();
  expect(write("Epoch 1: 40%")).toBe("Epoch 1: 40%");
  expect(write(" of all tasks\n")).toBe(" of all tasks\n");
  expect(write(`${KEY}\n`)).toBe(`${MARK}\n`);
  expect(write("use sk-test")).toBe("use ");
  expect(write("ing!")).toBe("sk-testing!");
  expect(write(`sk-test${" ".repeat(100)}`)).toBe(`sk-test${" ".repeat(100)}`);
  expect(write("sk-te")).toBe("");
  expect(stream.end().toString()).toBe("sk-te");
});

test("an open stream finds a key that was added later, and still finds the one it replaced", () => {
  const own = new Scrubber();
  const stream = own.stream();
  const write = (text) => stream.write(Buffer.from(text)).toString();
  expect(write("first ")).toBe("first ");
  own.add({ KEY });
  expect(write(KEY.slice(0, 12))).toBe("");
  own.add({ KEY: "a-newer-value" });
  expect(write(`${KEY.slice(12)}, a-newer-value.`)).toBe(`${MARK}, ${MARK}.`);
});

test("as many and as long keys as a run may have are all found", () => {
  const values = Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [`K${i}`, noise(`${i}`, i ? 200 : 8192)]),
  );
  const own = new Scrubber(values);
  for (const [name, value] of Object.entries(values))
    expect(own.text(`(${value}) (${Buffer.from(value).toString("hex")})`)).toBe(
      `([secret ${name}]) ([secret ${name}])`,
    );
});

test("it agrees with a plain search, however the output is cut", () => {
  const word = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("x", "y"), minLength, maxLength });
  fc.assert(
    fc.property(
      fc.array(word(8, 12), { minLength: 1, maxLength: 4 }),
      fc.array(word(0, 30)),
      (values, pieces) => {
        const own = new Scrubber(Object.fromEntries(values.map((value, i) => [`K${i}`, value])));
        const text = pieces.join("");
        const found = own.find(Buffer.from(text));
        const places = values.flatMap((value) =>
          [...text].flatMap((_, start) =>
            text.startsWith(value, start) ? [[start, start + value.length]] : [],
          ),
        );
        for (const [from, to] of places)
          expect(found.some(({ start, end }) => start <= from && to <= end)).toBe(true);
        for (const { end } of found) expect(places.some(([, to]) => to === end)).toBe(true);
        expect(streamed(pieces, own).toString()).toBe(own.text(text));
      },
    ),
    { seed: 14, numRuns: 150 },
  );
});

test("bytes that hold no key pass unchanged", () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array()), (pieces) => {
      expect(streamed(pieces)).toEqual(Buffer.concat(pieces));
    }),
    { seed: 14 },
  );
});
