import { mkdirSync, readdirSync, realpathSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { readDockerfile } from "@/lib/formats/dockerfile";
import { readCopies } from "@/lib/formats/dockerfile-copies";
import { carryOut } from "./copy";

async function follow(lines, files, links = {}) {
  const dir = realpathSync(tempDir());
  const [context, root] = ["environment", "root"].map((name) => path.join(dir, name));
  for (const name of Object.keys(files)) {
    mkdirSync(path.dirname(path.join(context, name)), { recursive: true });
    writeFileSync(path.join(context, name), files[name]);
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path.join(context, name));
  mkdirSync(root);
  await carryOut(
    readCopies(readDockerfile(Buffer.from(`FROM a\nWORKDIR /app\n${lines}`))).copyings,
    context,
    root,
  );
  return root;
}

const filesIn = (root) =>
  readdirSync(root, { recursive: true })
    .filter((name) => statSync(path.join(root, name)).isFile())
    .sort();

test("files go where a builder puts them", async () => {
  const root = await follow(
    "COPY d renamed\nCOPY a.txt /app\nCOPY --chmod=700 a.txt /opt/b\nCOPY *.t?t d/e more/",
    { "a.txt": "", "b.txt": "", "c.md": "", "d/e/f": "" },
  );
  expect(filesIn(root)).toEqual([
    "app/a.txt",
    "app/more/a.txt",
    "app/more/b.txt",
    "app/more/f",
    "app/renamed/e/f",
    "opt/b",
  ]);
  expect(statSync(path.join(root, "opt/b")).mode & 0o777).toBe(0o700);
});

test("what .dockerignore leaves out is not copied", async () => {
  const files = {
    ".dockerignore": "\uFEFFkeys\r\n!keys/public\r\n.*\r\n",
    "keys/answer": "",
    "keys/public": "",
    a: "",
  };
  expect(filesIn(await follow("COPY . .", files))).toEqual(["app/a", "app/keys/public"]);
  await expect(follow("COPY keys/answer .", files)).rejects.toThrow(
    'line 3: environment/ has no "keys/answer"',
  );
});

test("no link takes a copy out of its folders", async () => {
  await expect(follow("COPY out .", { "../tests/key": "", a: "" }, { out: "../tests" })).rejects.toThrow(
    "leads out",
  );
  await expect(follow("COPY . .\nCOPY a up/", { a: "" }, { up: "../.." })).rejects.toThrow(
    "a file or a link",
  );
});
