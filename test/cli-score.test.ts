import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { boardSchema } from "@/lib/contracts/api/boards";
import { assay, scratchFolder } from "./support/portal";

const cwd = scratchFolder();
afterAll(() => rmSync(cwd, { recursive: true }));

const HEAD = "entry,task,run,score";
const RAW = [
  [72, "", 48],
  [40, 56, 64],
  [88, 80, 72],
  [16, 32, 24],
  ["", "", 48],
];
const rowsOf = (entry) =>
  RAW.flatMap((runs, task) => runs.map((raw, run) => `${entry},t${task},${run},${raw}`));
const FILES = {
  "runs.csv": [HEAD, ...rowsOf("agent")],
  "reference.csv": ["task,reference,baseline", ...RAW.map((_, task) => `t${task},80,60`)],
  "text.csv": [HEAD, "a,t,1,good"],
};
for (const [name, lines] of Object.entries(FILES)) writeFileSync(path.join(cwd, name), lines.join("\n"));

const score = (args, lines = []) => assay(["score", ...args.split(" ")], { cwd, input: lines.join("\n") });

async function board(args, lines = []) {
  const { status, stdout, stderr } = await score(`${args} --json`, lines);
  expect(status, stderr).toBe(0);
  return boardSchema.parse(JSON.parse(stdout));
}

test("the table goes to stdout and the notices to stderr", async () => {
  expect(await score("runs.csv --reference reference.csv")).toEqual({
    status: 0,
    stdout: expect.stringMatching(
      /^Best@3 on 5 tasks\n[^]*agent +0\.760 +\[0\.440, 1\.060\] +0\.533 +80\.0%/,
    ),
    stderr: "runs.csv: counted 3 empty or non-finite scores as failed (first on line 3).\n",
  });
});

test("the flags choose the scale, the statistic and the interval", async () => {
  const flags = "--normalize gap --floor -1 --stat median --interval percentile";
  expect(await board(`runs.csv --reference reference.csv ${flags}`)).toMatchObject({
    stat: "median",
    interval: { method: "percentile", level: 0.95 },
    baselines: [{ score: 0 }, { score: 1 }],
    entries: [{ entry: "agent", rank: 1, provenance: "self-reported", score: expect.closeTo(-1 / 3) }],
  });
});

test("stdin gives the bytes that a file does, and only the seed changes them", async () => {
  const flags = "--stat iqm --interval runs --json";
  const [header, ...rows] = FILES["runs.csv"];
  const { stdout } = await score(`runs.csv ${flags}`);
  expect((await score(`- ${flags}`, [header, ...rows.toReversed()])).stdout).toBe(stdout);
  const wide = [HEAD, ...Array.from({ length: 12 }, (_, task) => `a,t${task},1,${Math.sqrt(task)}`)];
  const low = async (seed) => (await board(`- --stat mean --seed ${seed}`, wide)).entries[0].low;
  expect(await low(1)).not.toBe(await low(2));
});

test.each([
  ["csv", /agent,.*60\.8/],
  ["latex", /\\begin\{tabular\}[^]*60\.800/],
  ["svg", /<svg[^]*60\.800[^]*<\/svg>/],
])("--%s prints that document", async (format, content) => {
  expect(await score(`runs.csv --${format}`)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(content),
  });
});

test("a board far larger than a pipe's buffer arrives whole", async () => {
  const rows = Array.from({ length: 400 }, (_, entry) => rowsOf(`e${entry}`)).flat();
  expect((await board("-", [HEAD, ...rows])).entries).toHaveLength(400);
});

test("with too few runs for Best@3 it suggests the mean, and a name cannot drive the terminal", async () => {
  const { status, stdout, stderr } = await score("-", [HEAD, "a\x1b]0;title\x07b,t,1,0.5"]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining("Try --stat mean") });
  expect(stdout).toContain("a\\u001b]0;title\\u0007b");
});

test("field case 8: a claimed total stands beside the computed one", async () => {
  const lines = [`${HEAD},claimed`, "a,t,1,0.2,0.9", "a,t,2,0.4,", "a,t,3,0.6,"];
  const note = '"a" claims 0.900 (Mean); its raw results give 0.400, a difference of −0.500.';
  expect((await score("- --stat mean", lines)).stdout).toContain(note);
  expect((await score("- --latex", lines)).stderr).toContain(note);
});

test.each([
  ["text.csv", 'text.csv, line 2: the score "good" is not a number'],
  ["absent.csv", "absent.csv does not exist"],
  ["runs.csv --reference .", "is a folder"],
  ["runs.csv --reference reference.csv --normalize gap", "--floor"],
  ["runs.csv --normalize ratio", "needs --reference"],
  ["runs.csv --interval runs", "not offered for Best@3"],
  ["runs.csv --stat best@0", "K from 1 to 100"],
  ["runs.csv --json --csv", "cannot be used with"],
])("`score %s` is bad input", async (args, cause) => {
  expect(await score(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
});
