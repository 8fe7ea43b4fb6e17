import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { PROTOCOL } from "@/lib/contracts/hello";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { auditLog, benchmarks, paperAudits } from "@/lib/db";
import { read } from "@/lib/formats/results/testing/files";
import { LATEX, paperFolder, review } from "@/lib/formats/results/testing/folders";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles } from "../testing/fixtures";
import { judgedBy } from "../testing/judges";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";

const portal = usePortal();
const KEYS = [
  ...["novelty", "review-by-al", "manuscript-only"],
  ...["results-mismatch", "both-mismatches", "fake-reference"],
];

/** A review grader brings panels of its own. */
async function addReviewed(assay = {}) {
  const tasks = { sorting: taskFiles({ assay }) };
  await addBenchmark(portal.ctx, { tasks, normalization: "none", default_stat: "mean", runs_per_task: 1 });
  if (assay.grader) return;
  const measures = KEYS.map((key) => ({ key, label: key }));
  const panel = { slug: "all", title: "All", about: "", unit: "score", range: null, source: null, measures };
  await portal.ctx.db.update(benchmarks).set({ about: { ...NOTHING_PUBLISHED, panels: [panel] } });
}

async function row() {
  const [{ score, measures }] = (await portal.visitor.read("/benchmarks/bench/leaderboard")).entries;
  return { score, ...Object.fromEntries(measures.map(({ measure, score }) => [measure, score])) };
}

async function expectHeldOutHides(path, lab) {
  await ok(portal.maintainer.put("/benchmarks/bench/held-out/sorting", { heldOut: true }));
  expect(await portal.visitor.get(path)).toMatchObject(refused(404, /held out/));
  expect((await lab.read(path)).paper.text).toBe(LATEX);
}

test("imported papers: scored by their reviews, shown with their entry, and audited on the board", async () => {
  await addReviewed();
  const lab = await portal.lab("north");
  const outside = { "stanford_review.json": { overall_score: 6.5, paper_title: "On sorting" } };
  const { format, entries } = await read({
    ...paperFolder("scout/sorting_trial1", [review("Al", 8), review("Bo", 8, { scores: {} })], outside),
    ...paperFolder("scout/sorting_trial2", [
      review("Al", 0, { scores: { novelty: 2 } }),
      review("Bo", null, { scores: {} }),
    ]),
    ...paperFolder("scout/sorting_trial3", [review("Al", 4)]),
  });
  const send = (entries) =>
    lab.post("/imports", { benchmark: "bench", private: true, results: { format, entries } });

  const inflated = structuredClone(entries);
  inflated[0].runs[2].values[0].value = 9;
  const before = await portal.stored();
  expect(await send(inflated)).toMatchObject(refused(400, /mean of the reviews.* give 4, and it has 9/));
  expect(await portal.stored()).toEqual(before);

  entries[0].runs[0].paper.reviews[0].summary = "Write to ann@lab.example";
  const imported = await ok(send(entries));
  expect(imported.notices).toContainEqual(expect.stringMatching(/anyone can read them once/));
  expect((await ok(send(entries))).runs).toMatchObject({ added: 0, existing: 3 });
  const { id } = imported.entries[0];
  const paper = (run, part = "") => `/entries/${id}/tasks/sorting/paper${part}?run=${run}`;
  expect(await portal.visitor.get(paper(1))).toMatchObject(refused(404));

  await ok(lab.post(`/entries/${id}/publish`));
  expect(await portal.visitor.read(paper(1))).toMatchObject({
    paper: { title: "On sorting", format: "latex", text: LATEX },
    reviews: [
      { reviewer: "Al", summary: "Write to [e-mail address]" },
      { reviewer: "Bo", dimensions: {} },
    ],
    ...{ score: 8, accepted: true, outsideReview: { overall: 6.5 }, manuscriptReview: null, canAudit: false },
  });
  expect(await portal.visitor.read(paper(2))).toMatchObject({
    ...{ score: 0, accepted: false },
    reviews: [
      { overall: 0, problem: null },
      { overall: null, problem: "absent" },
    ],
  });
  expect(await portal.visitor.get(paper(4))).toMatchObject(refused(404));
  const unaudited = { score: 4, novelty: 4, "review-by-al": 4, "manuscript-only": 6.5 };
  expect(await row()).toEqual(unaudited);

  const audit = (run, flags, note = "See table 1.") =>
    portal.maintainer.post(paper(run, "/audits"), { flags, note });
  expect(await audit(1, ["fake-reference"], " ")).toMatchObject(
    refused(400, /note: must say what was found/),
  );
  expect(await audit(1, ["plagiarism"])).toMatchObject(refused(400, /flags/));
  await ok(audit(1, ["fake-reference"]));
  expect(await row()).toMatchObject({ "fake-reference": 1 });
  await ok(audit(1, ["setting-mismatch", "results-mismatch"]));
  await ok(audit(2, [], ""));
  expect(await row()).toEqual({
    ...unaudited,
    "results-mismatch": 0,
    "both-mismatches": 0.5,
    "fake-reference": 0,
  });

  await ok(portal.maintainer.patch("/me", { name: "The curator" }));
  expect((await portal.visitor.read(paper(1))).audits).toMatchObject([
    { flags: ["results-mismatch", "setting-mismatch"], note: "See table 1.", by: null },
    { flags: ["fake-reference"] },
  ]);
  expect((await lab.read(paper(1))).audits[0].by).toBe("The curator");
  expect(await portal.ctx.db.$count(auditLog, eq(auditLog.action, "paper.audited"))).toBe(3);
  await expectAppendOnly(portal.ctx.db.delete(paperAudits));
  await expectHeldOutHides(paper(1), lab);
});

test("a run's paper: no score until all have answered, and its workspace stays with its lab", async () => {
  const [al, bo] = ["openai/al", "openai/bo"];
  await addReviewed({
    grader: { kind: "review", reviewers: [al, bo], manuscript_reviewer: al, budget_usd: 1 },
  });
  await judgedBy(portal, "bench", () => ({ text: "" }));
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: PROTOCOL, providers: ["openai"] }));
  const lab = await portal.lab("north");
  const submission = await ok(lab.submit(agentArchive(), { private: "true" }));
  const path = `/runs/${submission.runs[0].id}/paper`;
  const audit = (who) =>
    who.post(`${path}/audits`, { flags: ["results-mismatch"], note: "0.42 is in no log." });
  expect(await lab.read(path)).toMatchObject({ paper: null, score: null });
  expect(await audit(portal.maintainer)).toMatchObject(refused(409, /no paper/));

  const request = await runner.begin();
  const found = (kind, key, rest) =>
    ok(runner.send("run.found", request, { finding: { kind, key, ...rest } }));
  const reviewed = (key, model, overall, summary = "Fine.") =>
    found("review", key, {
      ...{
        judge: { role: key, model, prompt: "a".repeat(64) },
        overall,
        problem: overall === null ? "refused" : null,
      },
      ...{ dimensions: {}, summary, strengths: [], weaknesses: [], files: ["inner/train.py"] },
    });
  await found("paper", "", {
    title: null,
    source: "inner/p.tex",
    pdf: "inner/p.pdf",
    format: "latex",
    text: LATEX,
  });
  const where = { file: "inner/log.txt", line: 9, value: "0.4213" };
  await found("numbers", "", {
    total: 1,
    numbers: [{ written: "0.42", line: 5, context: "took", found: where }],
  });
  await reviewed("1", al, 10);
  await reviewed("2", bo, null, "The provider said: inner trouble");
  expect(await portal.visitor.get(path)).toMatchObject(refused(404));
  expect(await lab.read(path)).toMatchObject({
    ...{ paper: { pdf: "inner/p.pdf" }, numbers: { numbers: [{ traced: true, found: where }] } },
    reviews: [
      { model: al, overall: 10, files: ["inner/train.py"] },
      { overall: null, problem: "refused" },
    ],
    ...{ score: null, accepted: null, manuscriptReview: { model: al, overall: null, problem: "absent" } },
  });

  await ok(lab.post(`/entries/${submission.entry.id}/publish`));
  const seen = await portal.visitor.read(path);
  expect(seen).toMatchObject({ paper: { text: LATEX }, numbers: { numbers: [{ traced: true, line: 5 }] } });
  expect(JSON.stringify(seen)).not.toContain("inner");

  await reviewed("2", bo, 4);
  await reviewed("manuscript", al, 10);
  await runner.end(request, 7);
  expect(await row()).toEqual({ score: 7 });
  expect(await audit(lab)).toMatchObject(refused(403));
  await ok(audit(portal.maintainer));
  expect(await portal.visitor.read(path)).toMatchObject({
    ...{ score: 7, accepted: false, manuscriptReview: { overall: 10 } },
    audits: [{ flags: ["results-mismatch"] }],
  });
  expect(await row()).toEqual({
    ...{ score: 7, "results-mismatch": 1, "setting-mismatch": 0, "both-mismatches": 0 },
    ...{ "fake-reference": 0, underpowered: 0, "plan-not-carried-out": 0 },
  });
  await expectHeldOutHides(path, lab);
});
