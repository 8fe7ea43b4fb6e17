import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { FIRST_SNAPSHOT, firstSnapshot } from "@/lib/formats/testing/first-snapshot";
import { assay, scratchFolder } from "./support/portal";

const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true }));

test("verify exits 0 for the snapshot at a cited address", async () => {
  const cited = `https://assay.example.org/snapshots/${FIRST_SNAPSHOT.id}`;
  const { status, stdout } = await assay(["verify", FIRST_SNAPSHOT.file, "--id", cited, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, id: FIRST_SNAPSHOT.id, cited: FIRST_SNAPSHOT.id });
  expect(status).toBe(0);
});

test("verify exits 1 for an altered value, which it names, and obeys no name", async () => {
  const snapshot = firstSnapshot();
  const [row] = snapshot.board.entries;
  const { score } = row;
  Object.assign(row, { score: 0.99, model: "\x1b[2J\u009b2J" });
  const file = path.join(scratch, "altered.json");
  writeFileSync(file, JSON.stringify(snapshot));
  const { status, stdout } = await assay(["verify", file]);
  expect(stdout).toContain(`"Zoë", score: stated 0.99, recomputed ${score}\n`);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(status).toBe(1);
});

test.each([
  ["package.json", /is not a snapshot/],
  ["missing.json", /no such file/],
])("verify exits 2 for %s", async (file, message) => {
  const root = path.join(import.meta.dirname, "..");
  expect(await assay(["verify", path.join(root, file)])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
