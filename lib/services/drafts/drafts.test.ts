import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { auditLog } from "@/lib/db";
import { link, tarGz } from "@/lib/formats/bundle/testing/archives";
import { failCheck } from "../checks/testing/scripted";
import { ok, refused } from "../testing/caller";
import { addBenchmark, freeze, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { act, apply, check, edit, upload } from "./testing/drafting";

const portal = usePortal();

const create = (task, more = {}) =>
  portal.maintainer.post("/task-drafts", { benchmark: "bench", task, ...more });
const fileOf = ({ id }, path) =>
  portal.maintainer.read(`/task-drafts/${id}/file?${new URLSearchParams({ path })}`);
const states = async () =>
  (await portal.maintainer.read("/tasks")).items.map(({ task, state }) => `${task} ${state}`);
const pins = async () =>
  Object.fromEntries(
    (await portal.visitor.read("/benchmarks/bench")).tasks.map((task) => [task.slug, task.version]),
  );
const blobCount = async () =>
  (await portal.stored()).files.filter((file) => /[0-9a-f]{60}/.test(file)).length;

test("a task goes from draft to checked, published and retired", async () => {
  const { maintainer } = portal;
  const [only] = await addBenchmark(portal.ctx);
  const paper = { title: "On points", url: null, date: "2025-03-14" };
  const first = await ok(create("points", { details: { title: "Points", paper, license: "MIT" } }));
  expect(first).toMatchObject({
    state: "draft",
    problems: [],
    spec: { title: "Points", paper, license: "MIT" },
  });
  expect(await act(maintainer, first, "publish")).toMatchObject(refused(409, /have not been checked/));
  expect(await ok(act(maintainer, first, "check"))).toMatchObject({ state: "draft", check: "running" });
  expect(await act(maintainer, first, "publish")).toMatchObject(refused(409, /still running/));
  expect(await check(portal, first, failCheck)).toMatchObject({ state: "draft", check: "failed" });
  expect(await act(maintainer, first, "publish")).toMatchObject(refused(409, /check failed/));
  expect((await check(portal, first)).state).toBe("checked");
  expect(await states()).toEqual(["points checked", "only published"]);

  const draft = await ok(
    edit(maintainer, first, { files: [{ path: "instruction.md", text: "Label them." }] }),
  );
  expect(draft).toMatchObject({ state: "draft", check: null });
  expect(await act(maintainer, first, "publish")).toMatchObject(refused(409, /changed since/));
  await check(portal, draft);

  const givenUp = await ok(act(maintainer, draft, "publish"));
  expect(await ok(act(maintainer, draft, "publish"))).toEqual(givenUp);
  expect(await edit(maintainer, draft, {})).toMatchObject(refused(409, /correction is waiting/));
  await ok(maintainer.post(`/corrections/${givenUp.correctionId}/discard`));
  expect(await ok(edit(maintainer, draft, {}))).toMatchObject({ state: "checked", correctionId: null });

  const proposed = await ok(act(maintainer, draft, "publish"));
  expect(await pins()).toEqual({ only });
  expect((await portal.visitor.get("/benchmarks/bench/tasks/points")).status).toBe(404);
  await apply(portal, proposed);
  expect(await pins()).toEqual({ only, points: draft.hash });
  expect(await states()).toEqual(["only published", "points published"]);
  expect(await edit(maintainer, draft, {})).toMatchObject(refused(409, /never changes/));
  expect(await maintainer.delete(`/task-drafts/${draft.id}`)).toMatchObject(refused(409, /never changes/));

  await apply(portal, await ok(maintainer.post("/benchmarks/bench/tasks/points/retire")));
  expect(await pins()).toEqual({ only });
  expect(await maintainer.read(`/task-drafts/${draft.id}`)).toMatchObject({
    state: "retired",
    editable: false,
  });
  expect(await maintainer.read("/tasks?state=retired&benchmark=bench")).toMatchObject({
    items: [{ task: "points", title: "Points", hash: draft.hash }],
    counts: { published: 1, retired: 1, draft: 0 },
  });
  expect(await ok(create("points", { from: "published" }))).toMatchObject({
    hash: draft.hash,
    state: "checked",
  });

  const logged = await portal.ctx.db.select().from(auditLog).orderBy(auditLog.id);
  const own = logged.filter(({ subject }) => subject === draft.id).map(({ action }) => action);
  expect(own).toEqual(["draft.created", "draft.edited", "draft.submitted", "draft.submitted"]);
});

test.each([
  ["is missing", "ratio", { reference: undefined }, /sub-task "main", metric "value": .*reference/],
  [
    "is no better than the baseline under gap",
    "gap",
    { reference: 0.5 },
    /metric "value": .*reference.*baseline/,
  ],
])(
  "field case 20: a primary metric's reference %s, so the task cannot be published",
  async (_, normalization, metric, field) => {
    const { maintainer } = portal;
    const [only] = await addBenchmark(portal.ctx, { normalization, floor: 0 });
    const draft = await ok(upload(maintainer, "new", taskFiles({ metric })));
    expect(draft.problems).toEqual([expect.stringMatching(field)]);
    const before = await portal.stored();
    for (const verb of ["check", "publish"])
      expect(await act(maintainer, draft, verb)).toMatchObject(refused(400, field));
    expect(await portal.stored()).toEqual(before);
    expect(await pins()).toEqual({ only });

    const { subtasks } = draft.spec;
    subtasks[0].metrics[0].reference = 0.9;
    expect((await ok(edit(maintainer, draft, { details: { subtasks } }))).problems).toEqual([]);
  },
);

test("a draft of a published task does not silently undo a version that came after it", async () => {
  const { maintainer } = portal;
  const [only] = await addBenchmark(portal.ctx);
  const copy = await ok(create("only", { from: "published" }));
  expect(copy).toMatchObject({ hash: only, problems: [expect.stringContaining("does not differ")] });
  expect(await upload(maintainer, "only")).toMatchObject(refused(409, new RegExp(copy.id)));
  const draft = await check(portal, await ok(edit(maintainer, copy, { details: { license: "MIT" } })));
  expect(draft.outdated).toBe(false);

  const body = tarGz(taskFiles({ instruction: "From git." }));
  const other = await ok(maintainer.send("POST", "/task-uploads?task=only", { body }));
  const { id } = await ok(maintainer.post("/benchmarks/bench/corrections", { tasks: [other] }));
  await apply(portal, { correctionId: id });
  expect(await act(maintainer, draft, "publish")).toMatchObject(refused(409, /would undo it/));
  expect(await act(maintainer, draft, "publish", { replaces: only })).toMatchObject(
    refused(409, /would undo it/),
  );
  await apply(portal, await ok(act(maintainer, draft, "publish", { replaces: other.hash })));
  expect(await pins()).toEqual({ only: draft.hash });
});

test("edits give the version that the same folder has in git, and leave no old archive behind", async () => {
  const { maintainer, ctx } = portal;
  await addBenchmark(ctx);
  const blobs = await blobCount();
  const entries = (files) => [
    ...Object.entries(files).map(([name, content]) => ({ name, content })),
    link("environment/alias", "kept.bin"),
  ];
  const { "environment/answer": gone, ...kept } = {
    ...taskFiles(),
    "environment/kept.bin": Buffer.from([0xff, 1]),
  };
  const first = await ok(upload(maintainer, "new", entries({ ...kept, "environment/answer": gone })));
  const draft = await ok(
    edit(maintainer, first, {
      files: [
        { path: "environment/answer", text: null },
        { path: "./tests/test.sh", text: "\uFEFFtrue\r\n" },
        { path: "tests/Zoe\u0308.csv", text: "\uFEFFa\r\n" },
        { path: "tests/added.bin", base64: "AAE=" },
      ],
    }),
  );
  expect(draft.notices).toEqual([expect.stringContaining("LF line ends")]);
  const changed = { "tests/test.sh": "true\n", "tests/Zoë.csv": "\uFEFFa\r\n", "tests/added.bin": "\0\x01" };
  const inGit = await freeze(ctx, entries({ ...kept, ...changed }), "task.toml");
  await inGit.dispose();
  expect(draft).toMatchObject({ hash: inGit.hash, files: inGit.files });

  expect((await fileOf(draft, "tests/Zoë.csv")).text).toBe("\uFEFFa\r\n");
  expect(await fileOf(draft, "environment/kept.bin")).toMatchObject({ text: null, bytes: 2 });
  expect((await fileOf(draft, "environment/alias")).notice).toContain('a link to "kept.bin"');
  expect(await maintainer.get(`/task-drafts/${draft.id}/file?path=tests`)).toMatchObject(refused(404));

  const body = await maintainer.read(`/task-drafts/${draft.id}/archive`);
  const again = await ok(
    maintainer.send("PUT", `/task-drafts/${draft.id}/archive?hash=${draft.hash}`, { body }),
  );
  expect(again.hash).toBe(draft.hash);
  expect(await blobCount()).toBe(blobs + 1);
  await ok(maintainer.delete(`/task-drafts/${draft.id}`));
  expect(await blobCount()).toBe(blobs);
  expect(await states()).toEqual(["only published"]);
});

test("of two at once, one is saved and the other is refused", async () => {
  await addBenchmark(portal.ctx);
  const made = await Promise.all([create("new"), create("new")]);
  expect(made.map(({ status }) => status).sort()).toEqual([201, 409]);
  const draft = made.find(({ status }) => status === 201).body;
  const edits = await Promise.all(
    ["A", "B"].map((title) => edit(portal.maintainer, draft, { details: { title } })),
  );
  expect(edits.map(({ status }) => status).sort()).toEqual([200, 409]);
  const { spec } = edits.find(({ status }) => status === 200).body;
  expect((await fileOf(draft, "task.toml")).text).toContain(`title = "${spec.title}"`);
});

test("a bad edit names its cause, and stores nothing", async () => {
  const { maintainer, ctx } = portal;
  await addBenchmark(ctx);
  const draft = await ok(create("new"));
  const before = await portal.stored();
  const write = (path, text = "x") => ({
    files: [
      { path: "fine.txt", text: "" },
      { path, text },
    ],
  });
  const [subtask] = draft.spec.subtasks;
  for (const [change, cause] of [
    [write("../outside"), /could leave its folder/],
    [write("/etc/passwd"), /is absolute/],
    [write("tests/"), /a folder's name/],
    [write("tests"), /"tests"/],
    [write("instruction.md/inner"), /"instruction.md/],
    [write(".git/config"), /left out of every bundle/],
    [write("fine.txt"), /changed twice/],
    [write("absent", null), /no file "absent"/],
    [write("task.toml", null), /cannot be removed/],
    [write("environment/task.toml"), /more than one task.toml/],
    [write("task.toml", "title: x"), /task.toml, line 1/],
    [write("tests/test.sh", null), /has no tests\/test.sh/],
    [write("instruction.md", " "), /empty instruction.md/],
    [write("big", "x".repeat(2 ** 20 + 1)), /at most 1048576 characters/],
    [{ details: { subtasks: [subtask, subtask] } }, /two sub-tasks have the slug "main"/],
    [{ details: { paper: { title: "P", url: null, date: "soon" } } }, /details.paper.date: must be a date/],
    [{ details: { isolation: "shared" } }, /isolation/],
  ])
    expect.soft(await edit(maintainer, draft, change), String(cause)).toMatchObject(refused(400, cause));
  expect(await create("only")).toMatchObject(refused(409, /already has a task/));
  expect(await create("never", { from: "published" })).toMatchObject(refused(404, /never had/));
  expect(await upload(maintainer, "bare", { "task.toml": 'version = "1"' })).toMatchObject(
    refused(400, /instruction/),
  );
  expect(await portal.stored()).toEqual(before);
  expect(readdirSync(ctx.blobs.scratchDir)).toEqual([]);
});
