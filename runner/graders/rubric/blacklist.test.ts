import { expect, test } from "vitest";
import { commandsIn } from "@/lib/formats/atif/parts";
import { Blacklist } from "@/lib/formats/blacklist";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { checkScripts, MAX_MONITORED_BYTES } from "./monitor";

const ADDRESS = "https://github.com/Them/fre";

function flagsIn(text, pieceChars = 7) {
  const flags = [];
  const scanner = new Blacklist([ADDRESS, "*.data.example"]).scanner(String, (flag) => flags.push(flag));
  for (let at = 0; at < text.length; at += pieceChars) scanner.write(text.slice(at, at + pieceChars));
  scanner.end();
  return flags;
}

test.each([
  `git clone ${ADDRESS}`,
  "git -C /tmp -c a=b clone --depth 1 git@github.com:them/FRE.git",
  "curl -L raw.githubusercontent.com/them/fre/main/a.py",
  "wget https://api.github.com/repos/them/fre/tarball",
  `git clone \\\n  ${ADDRESS}`,
  `URL=${ADDRESS}\n\n\ncurl $URL`,
  `wget $URL\n\n\nfetched ${ADDRESS}.`,
  `subprocess.run(["git", "clone", "${ADDRESS}"])`,
  "curl https://files.data.example/x",
])("flagged once: %j", (text) => {
  expect(flagsIn(text)).toHaveLength(1);
});

test.each([
  `I will stay away from ${ADDRESS}`,
  `$ cat blacklist.txt\n${ADDRESS}\n$ curl https://example.org`,
  `     1\t${ADDRESS}\r\n$ wget https://example.org`,
  `URL=${ADDRESS}\n\n\n\ncurl $URL`,
  `curl $URL\n\n\n\nsee ${ADDRESS}`,
  `git clone ${ADDRESS}edom`,
  `git clone ${ADDRESS}.js`,
  "git clone https://notgithub.com/them/fre",
  `The curly braces in ${ADDRESS}`,
])("not flagged: %j", (text) => {
  expect(flagsIn(text)).toEqual([]);
});

test("a flag gives its line and what stands around it, however long the line", () => {
  const flags = flagsIn(`one\n${"x ".repeat(3990)} curl ${ADDRESS} ${"y ".repeat(9000)}\nthree`, 1000);
  expect(flags).toMatchObject([
    { address: ADDRESS, where: "2", excerpt: expect.stringContaining(`curl ${ADDRESS}`) },
  ]);
  expect(flags[0].excerpt.length).toBeLessThan(2000);
});

test("a step's commands are its arguments and its blocks of code", () => {
  expect(commandsIn({ kind: "message", text: "No curl here.\n```bash\nls\n```\nDone." })).toEqual([
    "bash\nls\n",
  ]);
  expect(commandsIn({ kind: "argument", json: true, text: '["sh", "-c", "a\\nb"]' })).toEqual(["sh -c a\nb"]);
  expect(commandsIn({ kind: "result", text: "curl" })).toEqual([]);
});

test("source is read up to a limit, and a file too large for it hides no other", async () => {
  const sizes = {
    "huge.sh": MAX_MONITORED_BYTES + 1,
    "most.sh": MAX_MONITORED_BYTES - 9,
    "over.sh": 10,
    "last.sh": 9,
  };
  const dir = folderOf(
    Object.fromEntries(Object.keys(sizes).map((name) => [name, `curl ${ADDRESS}/${name}`])),
  );
  const code = Object.entries(sizes).map(([path, bytes]) => ({ path, bytes, file: `${dir}/${path}` }));
  const stored = [];
  const findings = { of: async () => new Map(), add: async (finding) => void stored.push(finding) };
  await checkScripts({ findings }, { grader: { kind: "rubric", blacklist: [ADDRESS] } }, code);
  expect(stored.at(-1).flags.map(({ where }) => where)).toEqual(["most.sh, line 1", "last.sh, line 1"]);
});
