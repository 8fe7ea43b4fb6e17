import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Command } from "commander";
import { expect, test, vi } from "vitest";
import { caller, ok } from "@/lib/services/testing/caller";
import { usePortal } from "@/lib/services/testing/portal";
import { addRubric } from "./rubric";

const shared = (...parts) => path.join(import.meta.dirname, "../../../shared", ...parts);
const { rubrics } = JSON.parse(readFileSync(shared("vectors/scoring.json"), "utf8"));
const portal = usePortal();

async function command(...args) {
  let printed = "";
  const write = vi
    .spyOn(process.stdout, "write")
    .mockImplementation((text, done) => ((printed += text), done(), true));
  const program = new Command();
  addRubric(program);
  await program
    .parseAsync(["rubric", "score", "--json", ...args], { from: "user" })
    .finally(() => write.mockRestore());
  return JSON.parse(printed);
}

test("every graded tree has its expected values", () => {
  expect(readdirSync(shared("upstream/paperbench/graded")).sort()).toEqual(Object.keys(rubrics).sort());
});

test.each(Object.entries(rubrics))("%s, by the command and through the API", async (name, expected) => {
  const file = shared("upstream/paperbench/graded", name);
  for (const codeDev of [false, true]) {
    const report = await command(file, ...(codeDev ? ["--code-dev"] : []));
    expect(report.score).toBeCloseTo(codeDev ? expected.codeDev : expected.score, 6);
    const reply = caller(portal.url).send("POST", `/rubrics/score?codeDev=${codeDev}`, {
      body: readFileSync(file),
    });
    expect(await ok(reply)).toEqual(report);
  }
});

test("each paper's own rubric is refused as not graded", async () => {
  const papers = readdirSync(shared("upstream/paperbench/papers"));
  expect(papers).toHaveLength(23);
  for (const paper of papers) {
    await expect(command(shared("upstream/paperbench/papers", paper, "rubric.json"))).rejects.toThrow(
      "has not been graded",
    );
  }
});
