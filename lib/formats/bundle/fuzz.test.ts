import { createReadStream, existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "@/lib/contracts/errors";
import { freezeUpload, unpackBundle } from ".";
import { fuzzing } from "../testing/fuzzing";
import {
  chunked,
  link,
  manifest,
  pax,
  sealTarHeader,
  tar,
  TAR_TYPES,
  tarGz,
  zip,
  zip64Field,
  zipLink,
} from "./testing/archives";
import { optionsWith, tempDir } from "./testing/scratch";

const RUNS = fuzzing(400);

const file = { name: "src/main.py", content: "print('hello')\n".repeat(50) };
const TAR_ENTRIES = [
  manifest,
  { name: "src/", type: TAR_TYPES.folder },
  pax("path", "src/é.py"),
  file,
  link("l", "src"),
];
const ZIP_ENTRIES = [
  { ...manifest, offset: 0xffffffff, extra: zip64Field(0) },
  { name: "src/" },
  file,
  { name: "stored", content: "abc", method: 0 },
  zipLink("l", "src"),
];

const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0x80, 0xff, ...Buffer.from("-./0127xLKgS")));
const position = fc.noBias(fc.nat(1e6));

const mutated = (original) =>
  fc
    .tuple(
      fc.array(fc.tuple(position, byte), { minLength: 1, maxLength: 4 }),
      fc.option(position, { freq: 2 }),
      fc.boolean(),
    )
    .map(([edits, cut, whole]) => {
      const bytes = Buffer.from(original);
      for (const [at, value] of edits) bytes[at % bytes.length] = value;
      return cut === null || whole ? bytes : bytes.subarray(0, cut % bytes.length);
    });

/** Edits the name, size, type or target of headers and mends their checksums, so that the parser believes them. */
const forgedTar = fc
  .array(fc.tuple(position, fc.constantFrom(0, 1, 3, 124, 125, 131, 133, 134, 156, 157, 345), byte), {
    minLength: 1,
    maxLength: 4,
  })
  .map((edits) => {
    const bytes = tar(TAR_ENTRIES);
    const headers = Array.from({ length: bytes.length / 512 }, (_, index) =>
      bytes.subarray(index * 512, (index + 1) * 512),
    ).filter((block) => block.includes("ustar"));
    for (const [which, at, value] of edits) headers[which % headers.length][at] = value;
    headers.forEach(sealTarHeader);
    return bytes;
  });

/** Whatever freezes must unpack; `inspect` then gets the folder. Returns whether it froze. */
async function freezeOrRefuse(bytes, chunkBytes, options, destination, inspect = () => {}) {
  const outcome = await freezeUpload(chunked(bytes, chunkBytes), options).catch((error) => error);
  const froze = !(outcome instanceof Error);
  if (froze) {
    await unpackBundle(createReadStream(outcome.archivePath), destination, {
      kind: "agent",
      hash: outcome.hash,
      limits: options.limits,
    });
    inspect(outcome);
    rmSync(destination, { recursive: true });
    await outcome.dispose();
  } else if (!isRefusal(outcome)) {
    throw outcome;
  }
  expect(readdirSync(options.scratchDir)).toEqual([]);
  return froze;
}

test.each([
  ["zip", mutated(zip(ZIP_ENTRIES))],
  ["zip64", mutated(zip(ZIP_ENTRIES, { zip64DirectoryAt: null }))],
  ["tar", mutated(tar(TAR_ENTRIES))],
  ["tar.gz", mutated(tarGz(TAR_ENTRIES))],
  ["tar with forged headers", forgedTar],
  ["tar.gz with forged headers", forgedTar.map((bytes) => gzipSync(bytes))],
])("a mutated %s gives a bundle or a refusal", async (_, archives) => {
  const [options, destination] = [optionsWith(), join(tempDir(), "out")];
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(archives, fc.constantFrom(100, 512, 65_536), async (bytes, chunkBytes) => {
      outcomes.add(await freezeOrRefuse(bytes, chunkBytes, options, destination));
    }),
    RUNS,
  );
  expect(outcomes).toEqual(new Set([true, false]));
});

test("the system itself finds no way out through links that were accepted", async () => {
  const [options, destination] = [optionsWith(), join(realpathSync(tempDir()), "out")];
  const target = fc.array(fc.constantFrom("..", ".", "a", "b", "c", "d"), { minLength: 1, maxLength: 3 });
  const links = fc.dictionary(fc.constantFrom("a", "b", "d/a", "d/c", "d/d/b"), target, { minKeys: 2 });
  let followed = 0;
  const follow = (bundle) => {
    for (const { path } of bundle.files.filter(
      (each) => each.bytes === 0 && existsSync(join(destination, each.path)),
    )) {
      expect(`${realpathSync.native(join(destination, path))}/`.startsWith(`${destination}/`)).toBe(true);
      followed++;
    }
  };
  await fc.assert(
    fc.asyncProperty(links, async (targets) => {
      const entries = Object.entries(targets).map(([name, parts]) => link(name, parts.join("/")));
      await freezeOrRefuse(tar([manifest, ...entries]), 65_536, options, destination, follow);
    }),
    RUNS,
  );
  expect(followed).toBeGreaterThan(50);
});
