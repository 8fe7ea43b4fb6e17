import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { packObjects } from "@/agents/checks/git-objects.mjs";
import { reportOn } from "@/agents/checks/report.mjs";
import { tarGz, zip } from "@/lib/formats/bundle/testing/archives";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { judgeLeak } from "./leak";
import { writeSought } from "./sought";
import { repository } from "./testing/tasks";

const noise = (seed) => createHash("sha256").update(String(seed)).digest().readUInt32BE() / 2 ** 32;
const ROWS = Array.from({ length: 200 }, (_, i) => ({
  id: i,
  size: Math.round(noise(i) * 1000) / 10,
  flag: Number(noise(-i) < 0.5),
  label: Number(noise(`${i}!`) < 0.06),
}));
const table = (columns, rows = ROWS, mark = ",") =>
  [columns, ...rows.map((row) => columns.map((name) => row[name]))]
    .map((cells) => `${cells.join(mark)}\n`)
    .join("");

const ANSWERS = table(["id", "label"]);
const STARTER = `import data\n\ndef predict(row):\n    weight = data.prior(row)\n    return weight > 0.5\n\nprint(predict(data.load()))\n`;
const FIX = "weight = data.posterior(row, smoothing=0.3)";
const SOLVED = STARTER.replace("weight = data.prior(row)", FIX);
const HELPER = "def accuracy(a, b):\n    return sum(x == y for x, y in zip(a, b)) / len(a)\n";
const TASK = {
  "instruction.md": "Label the rows.",
  "environment/test.csv": table(["id", "size", "flag"]),
  "environment/model.py": STARTER,
  "tests/answers.csv": ANSWERS,
  "tests/metrics.py": HELPER,
  "solution/model.py": SOLVED,
};

async function search(files, { visible, variables, prepare } = {}) {
  const task = folderOf({ ...TASK, ...files });
  prepare?.(task);
  const agent = tempDir();
  await writeSought(task, { image: null, visible }, agent);
  const own = { ASSAY_WORKSPACE: `${task}/environment`, ASSAY_INSTRUCTION: `${task}/instruction.md` };
  const output = reportOn(agent, { variables: { ...own, ...variables }, tops: [`${task}/elsewhere`] });
  const agentEnd = { reason: "finished", exitCode: 0 };
  const { outcome, detail } = judgeLeak({ status: "graded", agentEnd, output });
  return { outcome, detail: detail.replaceAll(`${task}/environment`, "/app").replaceAll(task, "") };
}

const failing = (words) => ({ outcome: "failed", detail: expect.stringMatching(words) });
const PASSING = { outcome: "passed" };

describe("among the files", () => {
  const shuffled = ROWS.toSorted((a, b) => a.size - b.size);
  test.each([
    ["a copy", "notes.txt", ANSWERS, /answers.csv: a copy is in \/app\/notes.txt/],
    ["as Windows saves it", "a.csv", `\uFEFF${ANSWERS.replaceAll("\n", "\r\n")}`, /answers.csv: its text/],
    ["in UTF-16", "a.csv", Buffer.from(`\uFEFF${ANSWERS}`, "utf16le"), /answers.csv: its text/],
    ["a column, shuffled", "test.csv", table(["size", "id", "label", "flag"], shuffled, "\t"), /its rows/],
    ["some of the rows", "train.csv", table(["id", "label"], ROWS.slice(100), ";"), /its rows/],
    [
      "as decimals",
      "a.csv",
      table(
        ["id", "y"],
        ROWS.map((row) => ({ ...row, y: `${row.label}.0` })),
      ),
      /its rows/,
    ],
    [
      "with decimal commas",
      "a.csv",
      `Title\0\n${table(["id", "label"], ROWS, ";").replace(/\d$/gm, "$&,0")}`,
      /its rows/,
    ],
    ["as JSON", "a.json", JSON.stringify({ rows: shuffled }, null, 2), /its rows/],
    ["as JSON Lines", "a.jsonl", shuffled.map((row) => JSON.stringify(row)).join("\n"), /its rows/],
    ["in order, with no ids", "y.txt", ROWS.map(({ label }) => label).join("\n"), /its rows/],
    ["gzipped", "a.gz", gzipSync(ANSWERS), /a copy is in \/app\/a.gz/],
    ["in nested archives", "a.zip", zip({ "b.tgz": tarGz({ "c/d": ANSWERS }) }), /a.zip!\/b.tgz!\/c\/d/],
    [
      "the solution, reformatted",
      "old.py",
      `# Mine\n${SOLVED.replaceAll("    ", "\t")}exit()`,
      /model.py: its text/,
    ],
    ["the solution, left in place", "model.py", SOLVED, /solution\/model.py: a copy is in \/app\/model.py/],
  ])("it finds %s", async (_, name, content, words) => {
    expect(await search({ [`environment/${name}`]: content })).toEqual(failing(words));
  });

  const guessing = (label) =>
    table(
      ["id", "label"],
      ROWS.map((row) => ({ id: row.id, label: label(row) })),
    );
  test.each([
    ["starting code that the solution changes by one line", {}],
    [
      "a sample submission that is mostly right by always guessing 0",
      { "environment/a.csv": guessing(() => 0) },
    ],
    ["other rows under the same ids", { "environment/train.csv": guessing(({ flag }) => flag) }],
    ["a short answer that any text might hold", { "tests/answer": "rows", "environment/a.md": "Many rows." }],
  ])("it does not mistake %s", async (_, files) => {
    expect(await search(files)).toMatchObject(PASSING);
  });

  test("it looks in the instruction, the variables and other folders", async () => {
    const secret = { "tests/expected.txt": "0.73125\n" };
    const told = await search({ ...secret, "instruction.md": "Find the rate. (It is 0.73125.)" });
    expect(told).toEqual(failing("its text is in the instruction"));
    expect(await search(secret, { variables: { RATE: "0.73125" } })).toEqual(failing("the variable RATE"));
    expect(await search({ "elsewhere/site-packages/x": ANSWERS })).toEqual(
      failing("/elsewhere/site-packages/x"),
    );
  });

  test("a file that solve.sh writes counts as the solution", async () => {
    const files = {
      "solution/model.py": "",
      "solution/solve.sh": `cd /app\ncat > model.py <<'END'\n${SOLVED}END\n`,
    };
    expect(await search(files)).toMatchObject(PASSING);
    expect(await search({ ...files, "environment/model.bak": SOLVED })).toEqual(
      failing("solve.sh: its text"),
    );
  });

  test("the grader's own copy of code that the agent is given is named, but its tests are a leak", async () => {
    const shared = await search({ "environment/lib/metrics.py": HELPER });
    expect(shared).toEqual({ ...PASSING, detail: expect.stringContaining('also given: "tests/metrics.py"') });
    const tests = { "tests/test_outputs.py": HELPER, "environment/test_outputs.py": HELPER };
    expect(await search(tests)).toEqual(failing("tests/test_outputs.py: a copy"));
  });

  test("a task can say what is meant to be seen, by `visible` or by a link", async () => {
    const inputs = { "tests/data/inputs.csv": TASK["environment/test.csv"] };
    expect(await search(inputs)).toEqual(failing("inputs.csv: a copy"));
    expect(await search(inputs, { visible: ["tests/*.csv"] })).toEqual(failing("inputs.csv: a copy"));
    expect(await search(inputs, { visible: ["tests/**/inputs.*"] })).toMatchObject(PASSING);
    const prepare = (task) => {
      symlinkSync("../environment", path.join(task, "tests/given"));
      symlinkSync("..", path.join(task, "solution/round"));
    };
    expect(await search({}, { prepare })).toMatchObject(PASSING);
  });

  test("it says what it could not open", async () => {
    const files = {
      "environment/a.xz": Buffer.from("\xfd7zXZ\0", "latin1"),
      "environment/b.zip": "PK\x03\x04",
    };
    expect((await search(files)).detail).toContain('exact copies: "/app/a.xz" and "/app/b.zip"');
  });
});

describe("in git", () => {
  function started(...options) {
    const repo = repository(...options);
    repo.commit({ "model.py": "pass\n" });
    repo.commit({ "model.py": STARTER });
    return repo;
  }
  function withBranch(files, ...options) {
    const repo = started(...options);
    repo.git("switch", "--create", "later");
    repo.commit(files);
    repo.git("switch", "main");
    return repo;
  }

  test("a clean history passes, also with a commit that was only reworded", async () => {
    const repo = started();
    repo.git("commit", "--amend", "--message", "Reworded");
    const { outcome, detail } = await search(repo.files());
    expect([outcome, detail]).toEqual(["passed", expect.stringContaining("7 git objects")]);
  });

  test.each([
    ["loose", [], []],
    ["packed", [], ["gc"]],
    ["packed, with SHA-256", ["--object-format=sha256"], ["gc"]],
  ])("an unused branch, %s", async (_, options, packing) => {
    const repo = withBranch({ "labels.csv": ANSWERS }, ...options);
    if (packing.length > 0) repo.git(...packing);
    expect(await search(repo.files())).toEqual(
      failing(/a copy is in git's blob \w{12} in \/app\/.git\n.* holds 1 commit .*"refs\/heads\/later"/),
    );
  });

  test("a later commit fails even if it resembles nothing, unless the task means it", async () => {
    const repo = withBranch({ "model.py": "another_way()" });
    repo.git("branch", "-D", "later");
    expect(await search(repo.files())).toEqual(failing("1 commit outside .* under no branch"));
    expect(await search(repo.files(), { visible: ["environment/.git"] })).toMatchObject(PASSING);
  });

  test.each(["true", "false"])(
    "objects that are stored as deltas are made whole (by offset: %s)",
    (byOffset) => {
      const repo = repository();
      const long = Array.from({ length: 9000 }, (_, i) => `${noise(i)}\n`).join("");
      for (const text of [long + ANSWERS, ANSWERS + long, long.replace("0.5", "and")])
        repo.commit({ data: text });
      repo.git("-c", `repack.useDeltaBaseOffset=${byOffset}`, "repack", "-adf");
      const [name, pack] = Object.entries(repo.files(".")).find(([name]) => name.endsWith(".pack"));
      const listed = repo.git("verify-pack", "--verbose", name).toString();
      expect(listed).toContain("chain length");
      // A name is the hash of the whole content.
      expect([...packObjects(pack)].map(({ name }) => name).sort()).toEqual(listed.match(/^\w{40}/gm).sort());
    },
  );

  test("a file that was only ever staged", async () => {
    const repo = started();
    repo.write({ "x.csv": ANSWERS });
    repo.git("add", "x.csv");
    repo.git("rm", "--force", "x.csv");
    expect(await search(repo.files())).toEqual(failing("answers.csv: a copy is in git's blob"));
  });

  test("a fix that the task was made by undoing, where the solution is a patch", async () => {
    const repo = repository();
    repo.commit({ "model.py": `${SOLVED}unrelated()\n` });
    repo.commit({ "model.py": STARTER });
    const patch = `git apply <<END\n--- a/model.py\n+++ b/model.py\n@@ -4 +4 @@\n-    weight = data.prior(row)\n+    ${FIX}\nEND\n`;
    const files = { "solution/model.py": "", "solution/solve.sh": patch };
    expect(await search({ ...files, ...started().files() })).toMatchObject(PASSING);
    expect(await search({ ...files, ...repo.files() })).toEqual(failing("solve.sh: lines that the starting"));
  });

  test("a commit's message, a bundle, and a repository in an archive", async () => {
    const repo = withBranch({ "labels.csv": ANSWERS });
    const bundle = repo.git("bundle", "create", "-", "--all");
    expect(await search({ "environment/backup": bundle })).toEqual(failing("git's blob .* /app/backup"));
    const archive = tarGz(repo.files("repo"));
    expect(await search({ "environment/a.tgz": archive })).toEqual(
      failing("a.tgz!/repo/.git holds 1 commit"),
    );
    const told = started();
    told.commit({}, "The rate is 0.73125");
    told.commit({});
    told.git("reflog", "expire", "--expire=now", "--all");
    expect(await search({ "tests/rate": "0.73125", ...told.files() })).toEqual(failing("git's commit"));
  });

  test("a history that cannot be read does not pass", async () => {
    const repo = started();
    repo.git("gc");
    const files = repo.files();
    const pack = Object.keys(files).find((name) => name.endsWith(".pack"));
    expect(await search({ ...files, [pack]: files[pack].subarray(0, 100) })).toEqual(
      failing("history is unknown"),
    );
  });
});
