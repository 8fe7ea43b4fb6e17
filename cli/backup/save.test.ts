import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { BACKUP_FORMAT, BACKUP_VERSION, LOST_BLOBS_NAMED } from "@/lib/contracts/backup";
import { writeBackup } from "@/lib/formats/backup/write";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { sha256 } from "@/lib/formats/signature";
import { savingTo } from "./save";

const manifest = {
  ...{ format: BACKUP_FORMAT, version: BACKUP_VERSION, assay: "0.1.0", createdAt: "2026-01-01T00:00:00Z" },
  ...{ migration: "0000_foundation", tables: [], sequences: {}, keys: [], unopened: 0 },
};

/** Backs up a store that holds some files, and has lost the others. */
function backUp(file, held, lost = []) {
  async function* pieces() {
    yield { kind: "manifest", manifest };
    for (const text of held)
      yield { kind: "blob", sha256: sha256(text), bytes: text.length, content: [Buffer.from(text)] };
    for (const text of lost) yield { kind: "lost", sha256: sha256(text) };
  }
  return savingTo(file, true, (save) => save(writeBackup(pieces())));
}

const many = Array.from({ length: LOST_BLOBS_NAMED }, (_, at) => `file ${at}`);

test.each([
  ["is whole", (file) => backUp(file, ["a", "b"]), ["b"]],
  ["lacks another file", (file) => backUp(file, ["a", "b"], ["c"]), ["c", "b"]],
  ["lacks all that the new one has room to name", (file) => backUp(file, ["a", "b"], many), [...many, "b"]],
  ["is encrypted", (file) => writeFileSync(file, "not for us to read"), ["b"]],
])("--force keeps a backup that %s, and saves one that lacks files beside it", async (_, makeOld, lost) => {
  const dir = tempDir();
  const file = path.join(dir, "assay.tar");
  await makeOld(file);
  const old = readFileSync(file);

  const saved = await backUp(file, ["a"], lost);
  expect(readFileSync(file).equals(old)).toBe(true);
  expect(saved.file).toMatch(/assay\.tar\.\w{8}\.incomplete$/);
  expect(readFileSync(saved.file)).toHaveLength(saved.bytes);
  expect(readdirSync(dir).sort()).toEqual(["assay.tar", path.basename(saved.file)]);
});

test("--force replaces a backup that lacks the same files, and any with a whole one", async () => {
  const dir = tempDir();
  const file = path.join(dir, "assay.tar");
  for (const [held, lost] of [
    ["first", ["b", "c"]],
    ["second", ["b"]],
    ["third", []],
  ]) {
    expect((await backUp(file, [held], lost)).file).toBe(file);
    expect(readFileSync(file).includes(sha256(held))).toBe(true);
  }
  expect(readdirSync(dir)).toEqual(["assay.tar"]);
});
