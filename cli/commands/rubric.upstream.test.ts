import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sharedPath } from "@/lib/formats/testing/shared";
import { caller, ok } from "@/lib/services/testing/caller";
import { usePortal } from "@/lib/services/testing/portal";
import { runCommand } from "../testing/run-command";

const { rubrics } = JSON.parse(readFileSync(sharedPath("vectors/scoring.json"), "utf8"));
const portal = usePortal();

const score = async (...args) => JSON.parse((await runCommand("rubric", "score", "--json", ...args)).stdout);

test("every graded tree has its expected values", () => {
  expect(readdirSync(sharedPath("upstream/paperbench/graded")).sort()).toEqual(Object.keys(rubrics).sort());
});

test.each(Object.entries(rubrics))("%s, by the command and through the API", async (name, expected) => {
  const file = sharedPath("upstream/paperbench/graded", name);
  for (const codeDev of [false, true]) {
    const report = await score(file, ...(codeDev ? ["--code-dev"] : []));
    expect(report.score).toBeCloseTo(codeDev ? expected.codeDev : expected.score, 6);
    const reply = caller(portal.url).send("POST", `/rubrics/score?codeDev=${codeDev}`, {
      body: readFileSync(file),
    });
    expect(await ok(reply)).toEqual(report);
  }
});

test("each paper's own rubric is refused as not graded", async () => {
  const papers = readdirSync(sharedPath("upstream/paperbench/papers"));
  expect(papers).toHaveLength(23);
  for (const paper of papers) {
    await expect(score(sharedPath("upstream/paperbench/papers", paper, "rubric.json"))).rejects.toThrow(
      "has not been graded",
    );
  }
});
