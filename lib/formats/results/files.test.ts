import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { pax, tar, tarGz, zip, zip64Field } from "../bundle/testing/archives";
import { readResults } from "./index";
import { MAX_ARCHIVE_BYTES, MAX_FILES } from "./limits";
import {
  asBytes,
  job,
  jsonLines,
  log,
  metrRun,
  read,
  refusalOf,
  sample,
  scoresOf,
  trial,
} from "./testing/files";

const TABLE = "entry,task,run,score\nmine,a,1,0.5\n";
const JOB = job([trial("a", 1), trial("b", 0)], 0.5);
const LOG = log([sample("é", "C")]);
const METR = jsonLines([metrRun(1, 1), metrRun(2, 0)]);

describe("telling formats apart", () => {
  test.each([
    ["table", TABLE],
    ["table", `[Draft] results\n${TABLE}`],
    ["table", jsonLines([1, 2].map((run) => ({ entry: "e", task: "t", run, score: 1 })))],
    ["table", [{ entry: "e", task: "t", run: 1, score: 1 }]],
    ["harbor", trial("a", 1)],
    ["inspect", JSON.stringify(LOG)],
    ["metr", METR],
  ])("%s is known by its content, whatever its name", async (format, content) => {
    for (const name of ["download", "x.csv", "x.json"])
      expect((await read({ [name]: content })).format).toBe(format);
  });

  test.each([
    ["a byte-order mark", (text) => `\uFEFF${text}`],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["blank lines", (text) => `\n\n${text}\n\n`],
    ["UTF-16 LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["UTF-16 BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
    ["gzip", (text) => gzipSync(text)],
  ])("JSON reads the same with %s", async (_, save) => {
    for (const text of [JSON.stringify(LOG, null, 2), METR]) {
      expect(await read({ f: save(text) })).toEqual(await read({ f: text }));
    }
  });

  test("mixed formats are refused, unless one is asked for", async () => {
    const files = { "log.json": LOG, "runs.csv": TABLE };
    expect(await refusalOf(files)).toContain("log.json is an Inspect log and runs.csv is a table of runs");
    expect((await read(files, { format: "table" })).notices).toEqual([
      'Left out, as not a table of runs: "log.json".',
    ]);
    expect(await refusalOf({ "log.json": LOG }, { format: "metr" })).toContain(
      "is an Inspect log, not a file of METR runs",
    );
  });

  test("beside logs, other files are passed over, but a damaged log stops everything", async () => {
    const files = { "log.json": LOG, "logs.json": {}, "notes.csv": "a,b\n1,2\n", "readme.md": "{" };
    expect((await read(files)).notices).toEqual([
      'Left out, as not an Inspect log: "logs.json" and "notes.csv".',
    ]);
    expect(await refusalOf({ ...files, "b.json": JSON.stringify(LOG).slice(0, 50) })).toContain(
      "b.json is cut short",
    );
    expect(await refusalOf({ ...files, "b.eval": "" })).toContain("b.eval is empty");
  });

  test("tables merge by entry, and a faulty one among them is an error", async () => {
    const files = { "a.csv": TABLE, "b.csv": `${TABLE}mine,b,1,1\n` };
    expect(scoresOf((await read(files)).entries[0])).toEqual([
      ["a", 0.5],
      ["b", 1],
    ]);
    expect(await refusalOf({ ...files, "c.csv": `${TABLE}mine,c,1,good\n` })).toMatch(/c\.csv.*line 3/);
  });

  test("nothing to read is said so", async () => {
    expect(await refusalOf({})).toContain("There are no results in an empty folder");
    expect(await refusalOf({ "pics/a.png": "x", "pics/b.png": "x" })).toContain(
      'There are no results in "pics"',
    );
  });

  test("a name can be given to one entry, and not to several", async () => {
    for (const files of [JOB, { "a.csv": TABLE }]) {
      expect((await read(files, { entry: " Ours " })).entries).toMatchObject([{ name: "Ours" }]);
    }
    expect(await refusalOf({ "a.csv": `${TABLE}theirs,a,1,1\n` }, { entry: "Ours" })).toContain(
      '2 entries: "mine" and "theirs"',
    );
  });
});

describe("archives", () => {
  const wrapped = (separator) => ({
    ...Object.fromEntries(
      Object.entries(asBytes(JOB)).map(([name, bytes]) => [
        `./out/${name}`.replaceAll("/", separator),
        bytes,
      ]),
    ),
    "__MACOSX/out/job/._result.json": "\0\x05",
    "out/.DS_Store": "\0",
  });

  test.each([
    ["a zip", zip(wrapped("/"))],
    ["a zip made on Windows", zip(wrapped("\\"))],
    ["a zip with a 64-bit directory", zip(wrapped("/"), { zip64DirectoryAt: null })],
    ["a tar", tar(wrapped("/"))],
    ["a tar.gz", tarGz(wrapped("/"))],
    ["a tar.gz in a zip", zip({ "job.tgz": tarGz(wrapped("/")) })],
  ])("%s reads as its folder does", async (_, archive) => {
    expect(await read({ upload: archive })).toEqual(await read(JOB));
  });

  test("long names in a tar and 64-bit sizes in a zip are read", async () => {
    const longName = [pax("path", `${"deep/".repeat(40)}runs.csv`), { name: "cut", content: TABLE }];
    const wide = [{ name: "runs.csv", content: TABLE, size: 0xffffffff, extra: zip64Field(TABLE.length) }];
    for (const archive of [tarGz(longName), zip(wide)])
      expect((await read({ archive })).entries[0].name).toBe("mine");
  });

  test("a tar is read to its end past many small files that are not needed", async () => {
    const notes = Array.from({ length: 30 }, (_, at) => [
      [`n${at}.txt`, "1"],
      [`t${at}.csv`, `${TABLE}mine,t${at},1,1\n`],
    ]);
    expect((await read({ a: tarGz(Object.fromEntries(notes.flat())) })).entries[0].runs).toHaveLength(31);
  });

  const member = { name: "runs.csv", content: TABLE };
  const flipped = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));
  const packed = tarGz([member]);
  test.each([
    ["a zip cut short", zip([member]).subarray(0, 60)],
    ["a zip with a changed digit", zip([{ ...member, crc: 1 }])],
    ["a zip that understates a size", zip([{ ...member, content: Buffer.alloc(1e6), size: 9 }])],
    ["a zip whose files overlap", zip([{ ...member, packedSize: 1e6 }])],
    ["a tar cut short", tar([member]).subarray(0, 520)],
    ["a tar.gz cut short", packed.subarray(0, -12)],
    ["a tar.gz with a wrong checksum", flipped(packed, packed.length - 6)],
  ])("%s is called damaged", async (_, archive) => {
    expect(await refusalOf({ up: archive })).toMatch(/^invalid: up is cut short or damaged/);
  });

  test("a password, an unknown method and a spreadsheet are each named", async () => {
    expect(await refusalOf({ z: zip([{ ...member, flags: 1 }]) })).toContain("is locked with a password");
    expect(await refusalOf({ z: zip([{ ...member, method: 12 }]) })).toContain(
      "a method that cannot be read",
    );
    expect(await refusalOf({ "runs.xlsx": zip({ "xl/workbook.xml": "<x/>" }) })).toContain(
      "is a spreadsheet. Save it as CSV",
    );
  });
});

describe("limits", () => {
  test("an archive that would unpack to far more than its size is refused", async () => {
    const bombs = [
      zip([{ name: "a.json", content: "x", size: 900e6 }]),
      tarGz([{ name: "a.bin", size: 5e9 }]),
      gzipSync(Buffer.alloc(34 * 1024 ** 2, " ")),
    ];
    for (const bomb of bombs)
      expect(await refusalOf({ bomb })).toMatch(/^too-large: bomb unpacks to more than 32 MB/);
  });

  test("archives may lie three deep, and no deeper", async () => {
    const nest = (depth) => (depth === 1 ? zip({ "runs.csv": TABLE }) : zip({ "in.zip": nest(depth - 1) }));
    expect((await read({ z: nest(3) })).format).toBe("table");
    expect(await refusalOf({ z: nest(4) })).toMatch(/^too-large: .* too deep/);
  });

  test("too large a file and too many files are refused unread", async () => {
    const unread = (size) => ({ path: "big.json", size, read: () => expect.unreachable() });
    await expect(readResults([unread(MAX_ARCHIVE_BYTES + 1e8)])).rejects.toThrow("over the limit of 1 GB");
    await expect(readResults(Array(MAX_FILES + 1).fill(unread(1)))).rejects.toThrow(
      "more than 200,000 files",
    );
  });
});
