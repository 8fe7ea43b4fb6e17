import { readdirSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { sha256 } from "@/lib/formats/signature";
import { frozen, numbers, runScene, workspaceOf } from "../runs/testing/scene";
import { putStray } from "../storage/testing/files";
import { refused } from "../testing/caller";
import { usePortal } from "../testing/portal";
import { VIEW_BYTES, VIEW_LINES } from "./excerpt";
import { Shelf } from "./shelf";

const portal = usePortal();

describe("the files", () => {
  test("are the last checkpoint's until the workspace is saved, and an archive is read only once", async () => {
    const { lab, at, read, save, upload } = await runScene(portal);
    expect(await lab.get(at("/files"))).toMatchObject(refused(404, /No workspace has been saved yet/));
    await save("checkpoint", { early: "1" });
    expect((await read()).files).toMatchObject({ workspace: { final: false }, logs: null });
    expect((await read("/files")).items).toMatchObject([{ name: "early" }]);

    const logs = await frozen(workspaceOf({ "notes.md": "kept" }));
    await upload("logs", logs);
    await save(
      "workspace",
      { a: "12", b: { script: "3" }, "z/deep/c": "456", l: { linkTo: "z/deep/c" } },
      { logs: logs.hash },
    );
    const opened = vi.spyOn(portal.ctx.blobs, "get");
    onTestFinished(() => opened.mockRestore());
    const [first, second] = await Promise.all([read("/files", { limit: 2 }), read("/files", { offset: 2 })]);
    expect(first).toMatchObject({
      files: 4,
      bytes: 6,
      nextOffset: 2,
      items: [{ name: "z", files: 1, bytes: 3 }, { name: "a" }],
    });
    expect(second).toMatchObject({
      nextOffset: null,
      items: [{ executable: true }, { kind: "link", target: "z/deep/c" }],
    });
    expect((await read("/files/text", { path: "z/deep/c" })).text).toBe("456");
    expect(await lab.get(at("/files/download", { path: "l" }))).toMatchObject(refused(400, /is a link/));
    for (const path of ["z", "../a", "/etc/passwd", "z/../a"])
      expect(await lab.get(at("/files/text", { path }))).toMatchObject(refused(404, /no file/));
    expect(opened).toHaveBeenCalledTimes(1);

    expect((await read("/files/text", { of: "logs", path: "notes.md" })).text).toBe("kept");
    expect(await read("/files/archive", { of: "logs" })).toEqual(logs.archive);
  });

  test("are read as text however they were saved, in part if long, and downloaded as harmless attachments", async () => {
    const { lab, at, read, save } = await runScene(portal);
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
    const binary = Buffer.from([0x89, 0x50, 0, 1, 255]);
    const named = '图 "x";\u202egpj.html';
    await save("workspace", {
      ...{ binary, latin: Buffer.from("café\r\n", "latin1"), windows: utf16("é\r\n"), empty: "" },
      ...{ wide: `a${"😀".repeat(VIEW_BYTES / 2)}zz`, wide16: utf16(`${"😀".repeat(VIEW_BYTES / 2)}z`) },
      ...{ tall: numbers(VIEW_LINES + 1, "row"), [named]: "<script>1</script>" },
    });
    const text = (path, part = "beginning") => read("/files/text", { path, part });
    expect(await text("binary")).toMatchObject({ text: null, bytes: 5 });
    expect(await text("latin")).toMatchObject({ text: "café\n", guessedEncoding: true });
    expect(await text("windows")).toMatchObject({ text: "é\n", guessedEncoding: false });
    expect(await text("empty")).toMatchObject({ text: "", partial: false });
    for (const [path, part, rest] of [
      ["wide", "beginning", "a"],
      ["wide", "end", "zz"],
      ["wide16", "beginning", ""],
      ["wide16", "end", "z"],
    ]) {
      const excerpt = await text(path, part);
      expect([excerpt.partial, excerpt.text.replaceAll("😀", "")], `${path} ${part}`).toEqual([true, rest]);
    }
    expect(await text("tall")).toMatchObject({ text: numbers(VIEW_LINES, "row"), partial: true });
    expect((await text("tall", "end")).text).toMatch(/^row 1\n/);

    expect(await read("/files/download", { path: "binary" })).toEqual(binary);
    const { headers } = await lab.get(at("/files/download", { path: named }));
    expect(headers.get("content-type")).toBe("application/octet-stream");
    expect(headers.get("content-disposition")).toBe(
      `attachment; filename="-x-gpj.html"; filename*=UTF-8''%E5%9B%BE-x-gpj.html`,
    );
  });

  test("of a damaged archive are refused with the cause, and leave nothing behind", async () => {
    const { lab, at, upload } = await runScene(portal);
    const archive = tarGz({ a: numbers(1000, "row") }).subarray(0, 500);
    await upload("workspace", { hash: sha256(archive), archive });
    expect(await lab.get(at("/files"))).toMatchObject(refused(400, /damaged/));
    expect(readdirSync(portal.ctx.blobs.scratchDir)).toEqual([]);
  });

  test("that no one is reading make room for others, and those being read do not", async () => {
    const { blobs } = portal.ctx;
    const shelf = new Shelf({ archives: 2, diskBytes: Infinity, memoryBytes: Infinity });
    const borrowed = [];
    for (const text of ["held", "idle", "third", "fourth"]) {
      const archive = tarGz({ text });
      const blob = await putStray(blobs, archive);
      borrowed.push(await shelf.borrow(blobs, { blob, archiveBytes: archive.length, kind: "workspace" }));
      if (text !== "held") borrowed.at(-1).giveBack();
    }
    const closed = () => borrowed.map(({ contents }) => contents.fd === -1);
    expect(closed()).toEqual([false, true, false, false]);
    borrowed[0].giveBack();
    expect(closed()).toEqual([true, true, false, false]);
  });
});
