import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { asBytes, job, trial } from "@/lib/formats/results/testing/files";
import { fileAt, filesAt } from "./input-files";

const JOB = asBytes(job([trial("a", 1), trial("b", 0)], 0.5));
const RESULTS = ["job/result.json", "job/t0/result.json", "job/t1/result.json"];
const pathsAt = async (target) => (await filesAt(target)).map(({ path }) => path).sort();

test("a folder gives the files that may hold results, named from that folder down", async () => {
  const extras = { "job/job.log": "", "job/t0/artifacts/out.json": "", "job/.cache/a.json": "" };
  expect(await pathsAt(`${folderOf({ ...JOB, ...extras })}/job/`)).toEqual(RESULTS);
});

test("a job's result.json brings its trials, and a trial's brings nothing", async () => {
  const dir = folderOf({ ...JOB, "job/t0/agent/result.json": "{}" });
  expect(await pathsAt(`${dir}/job/result.json`)).toEqual(RESULTS);
  expect(await pathsAt(`${dir}/job/t0/result.json`)).toEqual(["t0/result.json"]);
});

test("links are followed, but not round a loop or to nowhere", async () => {
  const links = {
    "all/job": { linkTo: "../job" },
    "all/gone.json": { linkTo: "x" },
    "job/back": { linkTo: "../all" },
  };
  expect(await pathsAt(`${folderOf({ ...JOB, ...links })}/all`)).toEqual(
    RESULTS.map((path) => `all/${path}`),
  );
});

test("of a run's folder only its records are listed, also through the link that resuming makes", async () => {
  const [report, records] = ["workspace/input/logs/grade_summary.json", ["metadata.json", "status.json"]];
  const dir = folderOf({
    ...Object.fromEntries(records.flatMap((name) => ["a", "b"].map((run) => [`runs/${run}/${name}`, "{}"]))),
    ...{ [`runs/a/${report}`]: "{}", "runs/a/workspace/input/data/set.json": "", "runs/a/logs/all.json": "" },
    "runs/b/workspace/input": { linkTo: "../../a/workspace/input" },
  });
  expect(await pathsAt(`${dir}/runs`)).toEqual(
    ["a", "b"].flatMap((run) => [...records, report].map((name) => `runs/${run}/${name}`)),
  );
});

test("a pipe is read whole", async () => {
  const pipe = `${folderOf({})}/pipe`;
  execFileSync("mkfifo", [pipe]);
  const [file] = await Promise.all([fileAt(pipe), writeFile(pipe, "text")]);
  expect([file.size, String(await file.read())]).toEqual([4, "text"]);
});

test("a missing path, an empty folder and a folder in place of a file are each named", async () => {
  const dir = folderOf({ empty: null });
  await expect(filesAt(`${dir}/nope`)).rejects.toThrow(`${dir}/nope does not exist`);
  await expect(filesAt(`${dir}/empty`)).rejects.toThrow(`There are no results in ${dir}/empty`);
  await expect(fileAt(dir)).rejects.toThrow("is a folder");
});
