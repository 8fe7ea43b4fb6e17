import { createHash } from "node:crypto";
import { createReadStream, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { EXPANSION_FREE_BYTES } from "@/lib/contracts/bundle-limits";
import { isRefusal } from "@/lib/contracts/errors";
import { freezeFolder, freezeUpload } from ".";
import {
  chunked,
  link,
  MANIFEST,
  manifest,
  pax,
  tar,
  TAR_TYPES,
  tarEntry,
  tarGz,
  zip,
  zip64Field,
  zipLink,
} from "./testing/archives";
import { cleanRefusal, folderOf, optionsWith, pathsOf, tempDir, upload } from "./testing/scratch";

const AGENT = { "agent.toml": MANIFEST, "run.sh": "echo hello\n", "src/é.py": "print(1)\n" };
const under = (prefix) =>
  Object.fromEntries(Object.entries(AGENT).map(([path, text]) => [prefix + path, text]));
const hashOfFolder = async (entries = AGENT) => (await freezeFolder(folderOf(entries), optionsWith())).hash;
const refused = (bytes, limits) => cleanRefusal((options) => freezeUpload(chunked(bytes), options), limits);

const noise = (bytes) => createHash("shake256", { outputLength: bytes }).update("noise").digest();

describe("what is accepted", () => {
  test("field case 3: a zip with a wrapper folder, __MACOSX and .DS_Store has the folder's own hash", async () => {
    const files = {
      ...under("my agent/"),
      "my agent/.DS_Store": "x",
      "__MACOSX/my agent/._agent.toml": "x",
      ".DS_Store": "x",
    };
    const encoded = Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]);
    const bundle = await upload(zipSync(Object.fromEntries(encoded)));
    expect(pathsOf(bundle)).toEqual(["agent.toml", "run.sh", "src/é.py"]);
    expect(bundle.hash).toBe(await hashOfFolder());
    expect(bundle.notices).toEqual([]);
  });

  test.each([
    ["a plain tar", tar(AGENT)],
    [
      "a tar.gz with ./ names",
      tarGz([
        { name: "./", type: TAR_TYPES.folder },
        ...Object.entries(under("./")).map(([name, content]) => ({ name, content })),
      ]),
    ],
    ["a tar.gz padded with zeros", Buffer.concat([tarGz(AGENT), Buffer.alloc(9000)])],
    [
      "a gzip in two members",
      Buffer.concat([gzipSync(tar(AGENT).subarray(0, 700)), gzipSync(tar(AGENT).subarray(700))]),
    ],
    ["an old tar's folder", tar({ "src/": "", ...AGENT })],
    ["two wrapper folders", tarGz(under("download/agent-main/"))],
    [
      "a Windows zip",
      zip({
        "a\\agent.toml": MANIFEST,
        "a\\run.sh": AGENT["run.sh"],
        "a\\src\\": "",
        "a\\src\\é.py": AGENT["src/é.py"],
        "a\\Thumbs.db": "",
        "a\\Desktop.ini": "",
      }),
    ],
    ["a zip64", zip(AGENT, { zip64DirectoryAt: null })],
    [
      "accents as macOS spells them",
      zip(Object.entries(AGENT).map(([name, content]) => ({ name: name.normalize("NFD"), content }))),
    ],
    [
      "accents in the DOS code page",
      zip(
        Object.entries(AGENT).map(([name, content]) => ({
          name: Buffer.from(name.replace("é", "\x82"), "latin1"),
          content,
        })),
      ),
    ],
    [
      "another order and other modes",
      tar(
        Object.entries(AGENT)
          .reverse()
          .map(([name, content]) => ({ name, content, mode: 0o4700 })),
      ),
    ],
    ["the root's own .git", zip({ ...under("a/"), "a/.git/HEAD": "ref", ".git/HEAD": "ref" })],
  ])("%s has the folder's hash", async (_, bytes) => {
    expect((await upload(bytes)).hash).toBe(await hashOfFolder());
  });

  test.each([tar, tarGz, zip])("a source may come a byte at a time (%o)", async (pack) => {
    expect((await freezeUpload(chunked(pack(AGENT), 1), optionsWith())).hash).toBe(await hashOfFolder());
  });

  test("a tar's global header changes nothing", async () => {
    const global = { ...pax("path", "renamed"), type: "g" };
    expect(pathsOf(await upload(tar([global, pax("mtime", 1), manifest])))).toEqual(["agent.toml"]);
  });

  test("a .git below the root is kept", async () => {
    const bundle = await upload(zip({ ...under("a/"), "a/repo/.git/HEAD": "ref" }));
    expect(pathsOf(bundle)).toContain("repo/.git/HEAD");
  });

  test("links that stay inside are the same in a zip, a tar and a folder", async () => {
    const expected = await hashOfFolder({ "agent.toml": MANIFEST, "a/b": { linkTo: "../agent.toml" } });
    expect((await upload(tar([manifest, link("a/b", "../agent.toml")]))).hash).toBe(expected);
    expect((await upload(zip([manifest, zipLink("a/b", "../agent.toml")]))).hash).toBe(expected);
  });

  test("a hard link becomes a copy", async () => {
    const bundle = await upload(
      tar([manifest, { name: "copy", type: TAR_TYPES.hardLink, target: "./agent.toml" }]),
    );
    expect(bundle.hash).toBe(await hashOfFolder({ "agent.toml": MANIFEST, copy: MANIFEST }));
  });

  test("empty folders are left out, with a notice", async () => {
    const bundle = await upload(zip({ ...under("a/"), "a/": "", "a/src/": "", "a/out/": "" }));
    expect(bundle.hash).toBe(await hashOfFolder());
    expect(bundle.notices).toEqual(['Empty folders are left out: "out". Put a file in any that is needed.']);
  });

  test("a bundle exactly at its limits passes", async () => {
    const bytes = tarGz({ "agent.toml": "123", "a/b": "45" });
    const limits = { maxUploadBytes: bytes.length, maxBytes: 5, maxFiles: 2, maxDepth: 2, maxPathBytes: 10 };
    expect((await upload(bytes, limits)).bytes).toBe(5);
  });

  test("a small archive may have any ratio", async () => {
    expect((await upload(zip({ ...AGENT, zeros: Buffer.alloc(5e6) }))).bytes).toBeGreaterThan(5e6);
  });
});

describe("the frozen bundle", () => {
  test("the same content gives the same archive, which freezes to the same hash", async () => {
    const [first, second] = [await upload(zip(under("a/"))), await upload(tar(AGENT))];
    const archive = readFileSync(first.archivePath);
    expect(readFileSync(second.archivePath)).toEqual(archive);
    expect(first.archiveBytes).toBe(archive.length);
    expect(first.archiveSha256).toBe(createHash("sha256").update(archive).digest("hex"));
    expect((await upload(archive)).hash).toBe(first.hash);
  });

  test("readFile follows links, gives null for what is no file, and refuses what is too large", async () => {
    const large = noise(700_000);
    const bundle = await upload(
      tar([manifest, { name: "d/large", content: large }, link("e", "d"), link("lost", "gone")]),
    );
    expect(Buffer.compare(await bundle.readFile("e/large", large.length), large)).toBe(0);
    for (const path of ["d", "lost", "absent", "../agent.toml"])
      expect(await bundle.readFile(path, 99)).toBeNull();
    await expect(bundle.readFile("d/large", 1024)).rejects.toMatchObject({
      code: "too-large",
      message: '"d/large" is larger than 1 KB. Shorten it.',
    });
  });

  test("it can be read, and disposed of twice, after its archive is moved away", async () => {
    const options = optionsWith();
    const bundle = await freezeUpload(chunked(zip(AGENT)), options);
    expect(bundle.archivePath.startsWith(options.scratchDir)).toBe(true);
    renameSync(bundle.archivePath, join(tempDir(), "kept"));
    expect(Buffer.from(await bundle.readFile("agent.toml", 999)).toString()).toBe(MANIFEST);
    await bundle.dispose();
    await bundle.dispose();
    expect(readdirSync(options.scratchDir)).toEqual([]);
  });
});

describe("the manifest", () => {
  test.each([
    ["a/agent.toml", "b/agent.toml", "Send only the folder you mean."],
    ["agent.toml", "examples/agent.toml", "remove or rename the rest"],
  ])("field case 3: two manifests, %s and %s, are both named", async (first, second, fix) => {
    const message = await refused(zip({ [second]: MANIFEST, [first]: MANIFEST }));
    expect(message).toContain(`invalid: There is more than one agent.toml: "${first}" and "${second}".`);
    expect(message).toContain(fix);
  });

  test.each([
    [{ "Agent.toml": "" }, 'but there is "Agent.toml". Rename it to exactly agent.toml.'],
    [{ "a/agent.toml.txt": "" }, 'but there is "a/agent.toml.txt". Rename it'],
    [{ "agents.toml": "" }, 'but there is "agents.toml". Rename it'],
    [{ "agent.yaml": "" }, 'but there is "agent.yaml". Write it as TOML'],
    [{ "agent.zip": "" }, 'only another archive, "agent.zip"'],
    [{ "main.py": "", "x.py": "" }, 'no agent.toml among "main.py" and "x.py"'],
    [{ "a/agent.toml": "", "main.py": "" }, '"a/agent.toml" is in a sub-folder, with "main.py" outside it'],
  ])("%o is explained", async (files, message) => {
    expect(await refused(zip(files))).toContain(message);
  });
});

describe.each([
  ["zip", zip, zipLink],
  ["tar.gz", tarGz, link],
])("what is refused in a %s", (_, pack, linkTo) => {
  test.each([
    ["../x", 'has ".."'],
    ["a/../../x", 'has ".."'],
    ["..\\x", 'has ".."'],
    ["__MACOSX/../../x", 'has ".."'],
    ["/etc/x", "is absolute"],
    ["\\\\host\\x", "is absolute"],
    ["C:\\x", "is absolute"],
    ["c:x", "is absolute"],
    ["./c:/x", "starts like a Windows drive"],
    ["a\x1b[2Jb", '"a\\u001b[2Jb" has a control character'],
    [`${"a/".repeat(40)}b`, "is more than 40 levels deep"],
    [".", "is empty"],
  ])("the path %j", async (name, message) => {
    const refusal = await refused(pack([manifest, { name }]));
    expect(refusal).toMatch(/^invalid: The path "/);
    expect(refusal).toContain(message);
  });

  test.each([
    ["an absolute link", [linkTo("l", "/etc")], 'link "l" points to "/etc", which leads outside'],
    ["a link upwards", [linkTo("a/l", "../..")], '"a/l" points to "../..", which leads outside'],
    ["a link upwards by backslashes", [linkTo("l", "..\\x")], "leads outside"],
    [
      "a chain of links",
      [linkTo("a/up", ".."), linkTo("l", "a/up/..")],
      '"l" points to "a/up/..", which leads outside',
    ],
    ["a link out through a missing folder", [linkTo("l", "gone/../..")], "leads outside"],
    ["a loop", [linkTo("a", "b"), linkTo("b", "a")], "round a loop"],
    ["a link to nothing", [linkTo("l", "")], 'link "l" has a target that is empty'],
    [
      "a file through a link",
      [linkTo("l", "d"), { name: "l/x" }],
      '"l/x" would be written through the link "l"',
    ],
    ["a link over a folder", [{ name: "l/x" }, linkTo("l", "d")], 'through the link "l"'],
    ["a repeated path", [{ name: "x" }, { name: "./x" }], '"x" appears twice'],
    ["two spellings of an accent", [{ name: "\u00e9" }, { name: "e\u0301" }], "appears twice"],
    ["a file, then a folder", [{ name: "x" }, { name: "x/y" }], '"x" is both a file and a folder'],
    ["a folder, then a file", [{ name: "x/y" }, { name: "x" }], '"x" is both a file and a folder'],
    ["a device", [{ name: "d", type: TAR_TYPES.device, mode: 0o020644 }], '"d" is a device'],
    ["a pipe", [{ name: "p", type: TAR_TYPES.pipe, mode: 0o010644 }], '"p" is a named pipe'],
  ])("%s", async (_, entries, message) => {
    expect(await refused(pack([manifest, ...entries]))).toContain(message);
  });

  test("a link that leaves the root but not its wrapper", async () => {
    expect(await refused(pack([{ name: "w/agent.toml" }, linkTo("w/l", "../w")]))).toContain("leads outside");
  });

  test.each([
    [{ maxFiles: 2 }, 'There are more than 2 files; the limit was passed at "src/é.py"'],
    [{ maxBytes: 40 }, 'The files come to more than 40 bytes; the limit was passed at "run.sh"'],
    [{ maxUploadBytes: 100 }, "The archive is larger than 100 bytes"],
  ])("more than %o", async (limits, message) => {
    expect(await refused(pack(AGENT), limits)).toContain(`too-large: ${message}`);
  });

  test("too many folders, or too much junk", async () => {
    expect(await refused(pack({ "a/b/c/d": "" }), { maxFiles: 2 })).toContain("more than 2 folders");
    const junk = Array.from({ length: 13 }, (_, index) => ({ name: `._${index}` }));
    expect(await refused(pack(junk), { maxFiles: 2 })).toContain("more than 12 files and folders");
  });

  test("a bomb", async () => {
    const bomb = pack([manifest, { name: "zeros", content: Buffer.alloc(EXPANSION_FREE_BYTES + 1) }]);
    expect(await refused(bomb)).toContain("too-large: The archive expands to more than 200 times its size");
  });

  test("no files, or only junk", async () => {
    expect(await refused(pack([]))).toContain("invalid: There are no files in it");
    expect(await refused(pack({ ".DS_Store": "" }))).toContain("invalid: There are no files in it");
  });

  test.each([1, 9, 100])("its last %i bytes missing", async (missing) => {
    expect(await refused(pack(AGENT).subarray(0, -missing))).toContain(
      "invalid: The archive is damaged or cut short",
    );
  });
});

describe("what else is refused", () => {
  const file = { name: "x", content: "0123456789" };
  const flipped = (bytes, at) =>
    bytes.map((byte, index) => (index === (at + bytes.length) % bytes.length ? ~byte : byte));

  test.each([
    ["a wrong zip checksum", zip([manifest, { ...file, crc: 1 }]), '"x" does not match its checksum'],
    ["a zip size too small", zip([manifest, { ...file, size: 3 }]), 'a size in "x" is not the true one'],
    ["a zip size too large", zip([manifest, { ...file, size: 30 }]), 'a size in "x" is not the true one'],
    ["a wrong stored size", zip([manifest, { ...file, method: 0, size: 3 }]), "is not the true one"],
    [
      "zip entries that overlap",
      zip([
        { name: "agent.toml", content: noise(900) },
        { name: "x", offset: 0, packedSize: 905 },
      ]),
      "claim more bytes than it has",
    ],
    ["a zip64 list far past the end", zip(AGENT, { zip64DirectoryAt: 2n ** 54n }), "damaged"],
    [
      "a zip64 file far past the end",
      zip([manifest, { ...file, offset: 0xffffffff, extra: zip64Field(2n ** 54n) }]),
      "damaged",
    ],
    [
      "an encrypted zip",
      zip([{ ...manifest, flags: 1 }]),
      '"agent.toml" is encrypted. Make the zip again without a password.',
    ],
    ["a strongly encrypted zip", zip([{ ...manifest, flags: 0x41 }]), "The zip is encrypted"],
    [
      "an LZMA zip",
      zip([{ ...manifest, method: 14 }]),
      'unsupported-type: "agent.toml" is compressed with LZMA',
    ],
    ["a wrong gzip checksum", flipped(tarGz(AGENT), -6), "incorrect data check"],
    ["a wrong tar checksum", flipped(tar(AGENT), 1030), "damaged"],
    ["a tar cut between files", tar(AGENT).subarray(0, 1024), "its end is missing"],
    ["a tar cut inside a file", tar(AGENT).subarray(0, 520), "damaged"],
    ["a tar size too large", tar([manifest, { ...file, size: 9000 }]), "damaged"],
    ["a tar size that is no number", tar([manifest, { ...file, size: "zzz" }]), "damaged"],
    ["a negative pax size", tar([manifest, pax("size", -5), file]), "damaged"],
    ["a pax path that escapes", tar([manifest, pax("path", "../x"), file]), 'has ".."'],
    [
      "a long path",
      tar([manifest, pax("path", `${"n".repeat(200)}/`.repeat(6) + "x"), file]),
      "longer than 1,024 bytes",
    ],
    ["a long name", tar([manifest, pax("path", "n".repeat(256)), file]), "a name longer than 255 bytes"],
    [
      "a million accents",
      tar([manifest, pax("path", `a${"\u0301\u0316".repeat(500_000)}`), file]),
      "longer than 1,024 bytes",
    ],
    ["a sparse file", tar([manifest, pax("GNU.sparse.major", 1), file]), "sparse file"],
    ["a name that is not UTF-8", tar([manifest, { name: Buffer.from([0x61, 0xe9]) }]), "is not valid UTF-8"],
    ["a backslash in a tar", tar([manifest, { name: "a\\b" }]), "has a backslash"],
    ...["/etc/passwd", "../agent.toml", "absent"].map((target) => [
      `a hard link to ${target}`,
      tar([manifest, { name: "h", type: TAR_TYPES.hardLink, target }]),
      `The hard link "h" points to "${target}", which is not a file in the archive`,
    ]),
    ["nothing", Buffer.alloc(0), "invalid: The upload is empty"],
  ])("%s", async (_, bytes, message) => {
    expect(await refused(bytes)).toContain(message);
  });

  test("hard links count towards the size", async () => {
    const bytes = tar([manifest, { name: "h", type: TAR_TYPES.hardLink, target: "agent.toml" }]);
    expect(await refused(bytes, { maxBytes: MANIFEST.length + 1 })).toContain('the limit was passed at "h"');
  });

  test.each([
    ["7z\xbc\xaf\x27\x1c", "a 7z archive"],
    ["Rar!\x1a\x07\x01\0", "a RAR archive"],
    ["\xfd7zXZ\0", "compressed with xz"],
    ["BZh91AY", "compressed with bzip2"],
    ["\x28\xb5\x2f\xfd", "compressed with Zstandard"],
    ["<!DOCTYPE html>", "a web page"],
    [MANIFEST, "a bare text file, perhaps agent.toml on its own"],
    ["\x01\x02\x03", "not an archive of a known kind"],
    [gzipSync(MANIFEST).toString("latin1"), "compressed with gzip, but what is inside is not a tar"],
  ])("another format is named (%#)", async (start, name) => {
    const message = await refused(Buffer.from(start, "latin1"));
    expect(message).toContain(`unsupported-type: The upload is ${name}`);
    expect(message).toContain("Send a zip or tar.gz of the folder that holds agent.toml.");
  });
});

describe("the source", () => {
  test.each([
    ["a zip past the upload limit", zip(AGENT), { maxUploadBytes: 300_000 }, "larger than 293 KB"],
    ["a file declared too large", tarEntry({ name: "x", size: 2 ** 32 }), {}, "come to more than 500 MB"],
    ["a tar padded without end", tar(AGENT), { maxBytes: 1024, maxFiles: 5 }, "unpacks to more than 1 KB"],
  ])("is read no further, and closed, after %s", async (_, start, limits, message) => {
    let sent = 0;
    let close;
    const closed = new Promise((resolve) => (close = resolve));
    async function* endless() {
      try {
        yield start;
        for (; ; sent++) yield Buffer.alloc(64 * 1024);
      } finally {
        close();
      }
    }
    expect(await cleanRefusal((options) => freezeUpload(endless(), options), limits)).toContain(message);
    await closed;
    expect(sent).toBeLessThan(30);
  });

  test.each([tar, tarGz])("may stall without holding up a refusal (%o)", async (pack) => {
    async function* stalled() {
      yield pack([{ name: "../x" }, { name: "y", content: noise(2000) }]);
      await new Promise(() => {});
    }
    expect(await cleanRefusal((options) => freezeUpload(stalled(), options))).toContain('has ".."');
  });

  test.each([tar, tarGz, zip])("keeps its own error (%o)", async (pack) => {
    const failure = new Error("connection reset");
    async function* broken() {
      yield pack({ ...AGENT, large: noise(9000) }).subarray(0, 6000);
      throw failure;
    }
    const options = optionsWith();
    await expect(freezeUpload(broken(), options)).rejects.toBe(failure);
    expect(readdirSync(options.scratchDir)).toEqual([]);
  });

  test("may be a stream that fails to open", async () => {
    const source = createReadStream(join(tempDir(), "absent"));
    await expect(freezeUpload(source, optionsWith())).rejects.toMatchObject({ code: "ENOENT" });
  });

  test("is not blamed for a scratch folder that cannot be used", async () => {
    const scratchDir = join(tempDir(), "file");
    writeFileSync(scratchDir, "");
    const error = await freezeUpload(chunked(zip(AGENT)), { ...optionsWith(), scratchDir }).catch(
      (thrown) => thrown,
    );
    expect([error.code, isRefusal(error)]).toEqual(["EEXIST", false]);
  });
});
