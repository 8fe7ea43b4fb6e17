import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { frozen, numbers, runScene, workspaceOf } from "../runs/testing/scene";
import { taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { DIFF_BYTES, MAX_EDITS, SHOWN_LINES } from "./line-diff";

const portal = usePortal();

describe("the changes", () => {
  test("make a patch with which git turns the start into the workspace", async () => {
    const { read, save } = await runScene(portal);
    const start = {
      ...{ same: "x\n", "src/edit.py": numbers(20, "line"), gone: "bye\n", "gone empty": "", mode: "m\n" },
      ...{
        crlf: "a\nb\n",
        ending: "a\n",
        latin: Buffer.from("café\n", "latin1"),
        turned: "file\n",
        grown: "file\n",
      },
      ...{ moved: { linkTo: "same" }, rewritten: numbers(MAX_EDITS, "old") },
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
        turned: { linkTo: "same" },
      },
      ...{ "grown/up": "-- a\n", moved: { linkTo: "mode" }, rewritten: numbers(MAX_EDITS, "new") },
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
    const dir = workspaceOf(start);
    execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: dir, input: patch });
    expect((await frozen(dir)).hash).toBe((await frozen(workspaceOf(end))).hash);
    expect(execFileSync("find", [".", "-type", "f", "-perm", "-100"], { cwd: dir }).toString()).toBe(
      "./mode\n",
    );
  });

  test("of a run whose start was not saved are from the task's environment, and show nothing else of the task", async () => {
    const { read, save } = await runScene(portal, { task: taskFiles({ assay: { setup: "true" } }) });
    await save("workspace", { answer: "0.5\n" });
    expect(await read("/changes")).toMatchObject({
      ...{ added: 0, removed: 0, modified: 1 },
      notice: expect.stringContaining("set-up"),
    });
    expect((await read("/changes/patch")).toString()).not.toContain("reward");
  });
});
