import { expect, test } from "vitest";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { readResults } from "@/lib/formats/results";
import { asBytes, job, trial } from "@/lib/formats/results/testing/files";
import { sourcesAt } from "./sources";

const table = (row) => `entry,task,run,score\n${row}\n`;

async function read(files, ...targets) {
  const dir = folderOf(files);
  return (await readResults(await sourcesAt(targets.map((target) => `${dir}/${target}`)))).results.entries;
}

test("every file that is given is read, whatever its name", async () => {
  const files = { "a.csv": table("A,t,1,1"), "b.txt": table("B,t,1,0") };
  expect(await read(files, "a.csv", "b.txt", "a.csv")).toMatchObject([{ name: "A" }, { name: "B" }]);
});

test("files of one name are told apart by their folders", async () => {
  const files = { "x/runs.csv": table("A,t,1,1"), "y/runs.csv": table("A,t,1,0") };
  await expect(read(files, "x/runs.csv", "y/runs.csv")).rejects.toThrow(
    /x\/runs\.csv and .*y\/runs\.csv give/,
  );
});

test("all that a job's folder holds, as a shell's * lists it, reads as the folder does", async () => {
  const files = asBytes({ ...job([trial("a", 1), trial("b", 0)], 0.5), "job/job.log": "Started\n" });
  const listed = ["job.log", "result.json", "t0", "t1"].map((name) => `job/${name}`);
  expect(await read(files, ...listed)).toEqual(await read(files, "job"));
});
