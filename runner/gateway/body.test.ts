import fc from "fast-check";
import { expect, test } from "vitest";
import { parseBody, serialize } from "./body";

const through = (text) => serialize(parseBody(Buffer.from(text)));

test("any request means the same after it has passed through", () => {
  const value = fc.jsonValue({ maxDepth: 3, stringUnit: fc.constantFrom(...'"\\,:[]{}é→a1\n') });
  const others = fc.dictionary(fc.constantFrom("7", "0", "tools", 'a":', "__proto__"), value);
  fc.assert(
    fc.property(others, fc.array(value), others, fc.nat(2), (before, messages, after, indent) => {
      const members = [...Object.entries(before), ["messages", messages], ...Object.entries(after)];
      const text = `{${members.map((member) => member.map((part) => JSON.stringify(part, null, indent)).join(" : ")).join(" ,")} }`;
      expect(JSON.stringify(JSON.parse(through(text).toString()))).toBe(JSON.stringify(JSON.parse(text)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a conversation keeps its bytes only if they have one reading", () => {
  const plain = '{"input":[ {"a":"\\u00e9", "b":9007199254740993} ]}';
  expect(through(plain).toString()).toBe(plain);
  expect(through('{"input":[ {"a":1, "a":2} ]}').toString()).toBe('{"input":[{"a":2}]}');
  expect(through(Buffer.from('{"input":[ "\xff" ]}', "latin1"))).toEqual(Buffer.from('{"input":["\ufffd"]}'));
});
