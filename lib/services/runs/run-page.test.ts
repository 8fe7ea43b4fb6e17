import { execFileSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { runs } from "@/lib/db";
import { freezeWorkspace } from "@/lib/formats/bundle";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { sha256 } from "@/lib/formats/signature";
import { download, route } from "@/lib/http/respond";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { VIEW_BYTES, VIEW_LINES } from "../workspaces/excerpt";
import { DIFF_BYTES, MAX_EDITS, SHOWN_LINES } from "../workspaces/line-diff";
import { Shelf } from "../workspaces/shelf";

const portal = usePortal();

function scratch() {
  const dir = mkdtempSync(path.join(tmpdir(), "assay-run-page-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A file is its content, or `{ link }`, or `{ script }` if it is executable. */
function folderOf(files) {
  const dir = scratch();
  for (const [name, file] of Object.entries(files)) {
    const at = path.join(dir, name);
    mkdirSync(path.dirname(at), { recursive: true });
    if (typeof file === "object" && "link" in file) symlinkSync(file.link, at);
    else writeFileSync(at, file.script ?? file);
    if (file.script) chmodSync(at, 0o755);
  }
  return dir;
}

async function frozen(dir) {
  const { hash, archivePath } = await freezeWorkspace(dir, {
    scratchDir: scratch(),
    limits: WORKSPACE_LIMITS,
  });
  return { hash, archive: readFileSync(archivePath) };
}

async function begin({ task = taskFiles(), track = TRACK, manifest = {} } = {}) {
  await addBenchmark(portal.ctx, {
    runs_per_task: 1,
    default_stat: "mean",
    tasks: { only: task },
    tracks: [track],
  });
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: 2, providers: ["local"] }));
  const lab = await portal.lab("a");
  await ok(lab.submit(agentArchive("probe", "true", manifest)));
  const request = await runner.nextRequest();
  await ok(runner.start(request));
  const at = (part = "", query = {}) => `/runs/${request.run}${part}?${new URLSearchParams(query)}`;
  const upload = (kind, { hash, archive }, query = {}) =>
    ok(
      runner.request(
        "PUT",
        `/runner/attempts/${request.attempt}/${kind}?${new URLSearchParams({ hash, ...query })}`,
        archive,
      ),
    );
  let sequence = 0;
  return {
    ...{ runner, lab, request, at, upload },
    read: (...where) => lab.read(at(...where)),
    send: (type, data) => ok(runner.send(type, request, data)),
    log: (source, text) => ok(runner.send("run.log", request, { sequence: sequence++, source, text })),
    save: async (kind, files, query) => upload(kind, await frozen(folderOf(files)), query),
  };
}

const numbers = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");
const USAGE = { cpuSec: null, peakMemoryMb: null, diskMb: null };

describe("the log", () => {
  test("opens at its end, reads back to its beginning and on again, in pages of bounded size", async () => {
    const { log, read } = await begin();
    const texts = Array.from({ length: 9 }, (_, n) => `${n}`.repeat(50_000));
    for (const text of texts) await log("agent", text);

    const pages = [await read("/logs", { last: true })];
    while (pages[0].earlier !== null)
      pages.unshift(await read("/logs", { last: true, before: pages[0].earlier }));
    expect(pages.map(({ chunks }) => chunks.length)).toEqual([3, 3, 3]);
    expect(pages.flatMap(({ chunks }) => chunks.map(({ text }) => text))).toEqual(texts);

    await log("network", "later");
    expect(await read("/logs", { after: pages.at(-1).next })).toMatchObject({
      chunks: [{ text: "later" }],
      more: false,
    });
    expect(await read("/logs")).toMatchObject({ next: pages[0].next, more: true, complete: false });
    expect((await read("/logs/download", { source: "agent" })).toString()).toBe(texts.join(""));
  });

  test("is filtered by source and downloaded with labels, and a shared grader's part stays hidden", async () => {
    const { log, read, at } = await begin({ task: taskFiles({ assay: { isolation: "shared" } }) });
    await log("agent", "one\n[grader] tw");
    await log("agent", "o\nthr");
    await log("network", "refused\n");
    await log("grader", "the answer\n");

    const forLab = "[agent] one\n[agent] [grader] two\n[agent] thr\n[network] refused\n";
    expect((await read("/logs/download")).toString()).toBe(forLab);
    expect((await portal.maintainer.read(at("/logs/download"))).toString()).toBe(
      `${forLab}[grader] the answer\n`,
    );
    expect((await read("/logs", { source: "network" })).chunks).toMatchObject([{ text: "refused\n" }]);
    expect((await read("/logs", { source: "grader", last: true })).chunks).toEqual([]);
    expect(await read("/logs/download", { source: "grader" })).toHaveLength(0);
  });
});

describe("a run", () => {
  test("shows anyone its time, cost, GPUs and ending, and only its lab why it paused", async () => {
    const price = { input: 1, output: 2, maxInputTokens: 1000, maxOutputTokens: 100 };
    await ok(portal.maintainer.send("PUT", "/prices", { json: { id: "local/small", price } }));
    const track = { ...TRACK, budget_usd: 5 };
    const { runner, lab, request, at, read, send } = await begin({
      track,
      manifest: { model: "local/small" },
    });
    portal.pass(7);
    expect(await read()).toMatchObject({ usedSec: 7, stopped: null, limits: { timeSec: 600, budgetUsd: 5 } });

    const tokens = { input: 10, cacheRead: 20, cacheWrite: 0, cacheWriteHour: 0, output: 5, reasoning: 3 };
    const calls = [false, true].map((estimated, sequence) => ({
      sequence,
      model: "local/small",
      tokens,
      costNanoUsd: 40,
      estimated,
    }));
    await send("run.usage", { usage: { ...USAGE, usedSec: 5 }, calls });
    await send("run.resumed", { after: "restart" });
    await send("run.paused", { reason: "No credit is left.", needsLab: true });
    expect(await read()).toMatchObject({
      status: "paused",
      canResume: false,
      usedSec: 5,
      attempts: [{ restarts: 1 }],
    });
    await send("run.finished", {
      status: "infrastructure",
      detail: "No credit is left.",
      timings: {},
      needsLab: true,
    });
    expect(await read()).toMatchObject({ status: "paused", canResume: true, detail: "No credit is left." });
    const paused = await portal.visitor.read(at());
    expect(paused).toMatchObject({ canResume: false, files: null });
    expect(JSON.stringify(paused)).not.toContain("credit");

    await ok(runner.hello({ protocol: 2, providers: [] }));
    await ok(lab.post(`/runs/${request.run}/resume`));
    expect((await read()).queue).toEqual({ position: 1, waiting: expect.stringContaining("local") });

    await ok(runner.hello({ protocol: 2, providers: ["local"] }));
    const again = await runner.nextRequest();
    await ok(runner.start(again));
    const gpus = [
      {
        uuid: "GPU-1",
        model: "Test GPU",
        memoryMb: 8,
        driver: "1.2",
        meanUtilization: 0.5,
        peakMemoryMb: 4,
        samples: 2,
      },
    ];
    const agentEnd = { reason: "budget-limit", exitCode: null, durationMs: 4000 };
    await ok(runner.send("run.usage", again, { usage: { ...USAGE, usedSec: 9, gpus }, agentEnd }));
    await ok(runner.grade(again, 0.5));
    await ok(runner.finish(again));
    expect(await portal.visitor.read(at())).toMatchObject({
      usedSec: 9,
      spending: {
        costNanoUsd: 80,
        models: [{ model: "local/small", estimatedCalls: 1, tokens: { cacheRead: 40, reasoning: 6 } }],
      },
      attempts: [{}, { usage: { gpus } }],
      stopped: expect.stringMatching(/budget of \$5\. What it left was graded\.$/),
    });
  });

  test("names the runs before and after it only to those who may see them", async () => {
    const { runner, lab, request, at, read } = await begin();
    await ok(runner.grade(request, 0.5));
    await ok(runner.finish(request));
    const [{ id }] = (await ok(lab.submit(agentArchive("more"), { private: "true" }))).runs;
    await portal.ctx.db.update(runs).set({ extendsRunId: request.run }).where(eq(runs.id, id));
    expect((await read()).extendedBy).toEqual([{ id, track: "Small" }]);
    expect((await lab.read(`/runs/${id}`)).extends).toEqual({ id: request.run, track: "Small" });
    expect((await portal.visitor.read(at())).extendedBy).toEqual([]);
  });

  test("that did not use the gateway has an unknown cost, not $0", async () => {
    const { read } = await begin({ manifest: { model: "some/label" } });
    expect((await read()).spending).toBeNull();
  });
});

describe("the files", () => {
  test("are the last checkpoint's until the workspace is saved, and an archive is read only once", async () => {
    const { lab, at, read, save, upload } = await begin();
    expect(await lab.get(at("/files"))).toMatchObject(refused(404, /No workspace has been saved yet/));
    await save("checkpoint", { early: "1" });
    expect((await read()).files).toMatchObject({ workspace: { final: false }, logs: null });
    expect((await read("/files")).items).toMatchObject([{ name: "early" }]);

    const logs = await frozen(folderOf({ "notes.md": "kept" }));
    await upload("logs", logs);
    await save(
      "workspace",
      { a: "12", b: { script: "3" }, "z/deep/c": "456", l: { link: "z/deep/c" } },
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
    const { lab, at, read, save } = await begin();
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
    const { lab, at, upload } = await begin();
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
      const blob = sha256(archive);
      writeFileSync(path.join(blobs.scratchDir, blob), archive);
      await blobs.put(path.join(blobs.scratchDir, blob), blob);
      borrowed.push(await shelf.borrow(blobs, { blob, archiveBytes: archive.length, kind: "workspace" }));
      if (text !== "held") borrowed.at(-1).giveBack();
    }
    const closed = () => borrowed.map(({ contents }) => contents.fd === -1);
    expect(closed()).toEqual([false, true, false, false]);
    borrowed[0].giveBack();
    expect(closed()).toEqual([true, true, false, false]);
  });
});

test("a download is read no faster than its client reads, and is closed if that leaves or only asks for its head", async () => {
  let made = 0;
  const source = () =>
    new Readable({
      read() {
        this.push(++made < 1000 ? Buffer.alloc(65_536) : null);
      },
    });
  const [left, unread] = [source(), source()];
  const reader = download({ name: "a", stream: left }).body.getReader();
  await reader.read();
  await portal.visitor.read("/health");
  expect(made).toBeLessThan(10);
  await reader.cancel();
  const answer = route(async () => download({ name: "a", stream: unread }));
  await answer(new Request(portal.url, { method: "HEAD" }), { params: {} });
  expect([left.destroyed, unread.destroyed]).toEqual([true, true]);
});

describe("the changes", () => {
  test("make a patch with which git turns the start into the workspace", async () => {
    const { read, save } = await begin();
    const start = {
      ...{ same: "x\n", "src/edit.py": numbers(20, "line"), gone: "bye\n", "gone empty": "", mode: "m\n" },
      ...{
        crlf: "a\nb\n",
        ending: "a\n",
        latin: Buffer.from("café\n", "latin1"),
        turned: "file\n",
        grown: "file\n",
      },
      ...{ moved: { link: "same" }, rewritten: numbers(MAX_EDITS, "old") },
    };
    const end = {
      ...{
        same: "x\n",
        "src/edit.py": numbers(20, "line").replace("line 9", "nine"),
        mode: { script: "m\n" },
      },
      ...{
        crlf: "a\r\nb\r\n",
        ending: "a",
        latin: Buffer.from("cafés\n", "latin1"),
        turned: { link: "same" },
      },
      ...{ "grown/up": "-- a\n", moved: { link: "mode" }, rewritten: numbers(MAX_EDITS, "new") },
      ...{ 'new "图" b/file ': "hi", "new empty": "" },
      // More than go to the worker at once.
      ...Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`many/${n}`, `${n}`])),
    };
    const leftOut = {
      "weights.bin": Buffer.from([1, 2, 0]),
      huge: "x".repeat(DIFF_BYTES + 1),
      ".git/HEAD": "ref\n",
    };
    await save("start", start);
    await save("workspace", { ...end, ...leftOut });

    expect(await read("/changes")).toMatchObject({ added: 506, removed: 3, modified: 8, notice: null });
    expect((await read("/changes", { path: "src" })).items).toEqual([
      { kind: "file", name: "edit.py", change: "modified" },
    ]);
    const diff = (path) => read("/changes/diff", { path });
    const lines = [" line 6", " line 7", " line 8", "-line 9", "+nine", " line 10", " line 11", " line 12"];
    expect(await diff("src/edit.py")).toMatchObject({ hunks: [{ oldStart: 7, lines }], notices: [] });
    expect((await diff("latin")).hunks[0].lines).toEqual(["-café", "+cafés"]);
    for (const [path, notice] of Object.entries({
      crlf: /line ends/,
      mode: /executable/,
      "weights.bin": /not text/,
      huge: /over 2 MB/,
    }))
      expect(await diff(path)).toMatchObject({ hunks: [], notices: [expect.stringMatching(notice)] });
    const rewritten = await diff("rewritten");
    expect(rewritten.notices.join(" ")).toMatch(/replaced whole.* last 5,000 lines/);
    expect(rewritten.hunks[0].lines).toHaveLength(SHOWN_LINES);

    const patch = await read("/changes/patch");
    for (const name of Object.keys(leftOut)) expect(patch.toString()).toContain(`"${name}" was added.`);
    const dir = folderOf(start);
    execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: dir, input: patch });
    expect((await frozen(dir)).hash).toBe((await frozen(folderOf(end))).hash);
    expect(execFileSync("find", [".", "-type", "f", "-perm", "-100"], { cwd: dir }).toString()).toBe(
      "./mode\n",
    );
  });

  test("of a run whose start was not saved are from the task's environment, and show nothing else of the task", async () => {
    const { read, save } = await begin({ task: taskFiles({ assay: { setup: "true" } }) });
    await save("workspace", { answer: "0.5\n" });
    expect(await read("/changes")).toMatchObject({
      ...{ added: 0, removed: 0, modified: 1 },
      notice: expect.stringContaining("set-up"),
    });
    expect((await read("/changes/patch")).toString()).not.toContain("reward");
  });
});
