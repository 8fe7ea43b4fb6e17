import { rmSync } from "node:fs";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { branch, leaf } from "@/runner/graders/rubric/testing/judge";

/** For a reader of one file's bytes and name. */
export const one = (read) => (files) => read(...Object.entries(files)[0].reverse());

/** For a reader of a folder on the disk. */
export const inFolder = (read) => async (files) => {
  const dir = folderOf(files);
  try {
    return await read(dir);
  } finally {
    rmSync(dir, { recursive: true });
  }
};

export const CTRF = { results: { tests: ["passed", "skipped"].map((status) => ({ name: status, status })) } };

const graded = (...given) => ({ ...leaf(...given), score: 1, valid_score: true });
export const gradedTree = branch("All", [branch("Part", [graded("Code")]), graded("Run", "Code Execution")]);
