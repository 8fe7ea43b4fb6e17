import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { branch, leaf } from "@/runner/graders/rubric/testing/judge";
import { folderOf } from "../../bundle/testing/scratch";
import { readTask } from "../../task-manifest";
import { checkoutAt, POINTER, tracksOf } from "../testing/checkouts";

const PAPER = {
  "paper.md": "A paper.",
  "addendum.md": "More.",
  "judge.addendum.md": "For the judge.",
  "judge/other/paper.md": "For the judge.",
  "assets/1.jpg": "A figure.",
  "blacklist.txt": "\ufeffhttps://github.com/them/code\r\n\r\n# Theirs\r\n",
  "config.yaml": 'id: x\ntitle: "On: things"\n',
  "rubric.json": JSON.stringify(branch("All", [leaf("Code"), leaf("Run", "Code Execution")])),
};

async function read(options = {}, changes = {}, under = "data/papers") {
  const slug = options.tasks?.[0] ?? "bam";
  const files = Object.entries({ ...PAPER, ...changes }).filter(([, text]) => text !== undefined);
  const dir = folderOf(Object.fromEntries(files.map(([name, text]) => [`${under}/${slug}/${name}`, text])));
  const checkout = await checkoutAt(dir, { judges: ["openai/judge"], tasks: [slug], ...options });
  const task = checkout.tasks[0].dir;
  const names = readdirSync(task, { recursive: true }).filter((name) => name.includes("."));
  const readFile = async (name) => (names.includes(name) ? readFileSync(path.join(task, name)) : null);
  const tracks = tracksOf(checkout.manifest);
  return { ...checkout, ...(await readTask({ readFile }, slug)), names: names.sort(), tracks };
}

test("a paper becomes a task, whose agent gets nothing that is the judge's", async () => {
  const { slug, names, spec, instruction, tracks, notices } = await read({}, { "paper.pdf": POINTER });
  expect(names).toEqual([
    ...["addendum.md", "assets/1.jpg", "blacklist.txt", "paper.md"].map(
      (name) => `environment/paper/${name}`,
    ),
    ...["instruction.md", "task.toml", "tests/judge-addendum.md", "tests/rubric.json"],
  ]);
  expect({ slug, ...spec }).toMatchObject({
    ...{ slug: "paperbench", title: "Batch and match", verifierTimeoutSec: 12 * 3600 },
    grader: { model: "openai/judge", code_only: false, blacklist: ["https://github.com/them/code"] },
    subtasks: [{ slug: "replication", metrics: [{ slug: "score" }] }],
  });
  expect(instruction).toContain("at most 12 hours");
  expect(tracks.map(({ slug, limits }) => [slug, limits.timeSec / 3600])).toEqual([
    ["12h", 12],
    ["24h", 24],
    ["36h", 36],
  ]);
  expect(notices).toEqual([expect.stringMatching(/paper\.pdf.*git lfs pull/)]);
});

test("Code-Dev, from the repository's root, with a paper that the catalog lacks", async () => {
  const options = { benchmark: "paperbench-code-dev", tasks: ["extra"] };
  const { slug, spec, instruction } = await read(
    options,
    { "blacklist.txt": "none" },
    "project/paperbench/data/papers",
  );
  expect({ slug, ...spec }).toMatchObject({
    ...{ slug: "paperbench-code-dev", summary: "The paper “On: things”.", subtasks: [{ slug: "code" }] },
    grader: { code_only: true, blacklist: [] },
  });
  expect(instruction).not.toContain("reproduce.sh");
});

const rubricOf = (...leaves) => ({ "rubric.json": JSON.stringify(branch("All", leaves)) });

test.each([
  [{}, { "paper.md": POINTER }, /bam\/paper\.md" is a Git LFS pointer.*git lfs pull --exclude ""/],
  [{}, { "judge.addendum.md": POINTER }, /judge\.addendum\.md" is a Git LFS pointer/],
  [{}, { "paper.md": " \n" }, /no paper for its judge/],
  [{}, { "rubric.json": undefined }, /has no "data\/papers\/bam\/rubric\.json"/],
  [{}, rubricOf(), /no requirements under its root/],
  [{}, rubricOf(leaf("Code"), leaf("")), /bam\/rubric\.json, node 2.*needs "requirements"/],
  [{}, rubricOf(leaf("Code", null)), /node 1.*needs a "task_category"/],
  [
    { benchmark: "paperbench-code-dev" },
    rubricOf(leaf("Run", "Code Execution")),
    /no "Code Development" leaf/,
  ],
  [{}, { "blacklist.txt": "\nthe authors' code" }, /blacklist\.txt, line 2: .* is not a web address/],
  [{}, { "blacklist.txt": "" }, /blacklist\.txt is empty/],
  [{ judges: undefined }, {}, /--judge provider\/model/],
  [{ tasks: undefined }, {}, /has no "data\/papers\/adaptive-pruning\//],
])("refused: %j %j", async (options, changes, message) => {
  await expect(read(options, changes)).rejects.toThrow(message);
});
