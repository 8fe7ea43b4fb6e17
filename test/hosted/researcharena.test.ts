import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { median } from "d3-array";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { benchmarkManifestSchema } from "@/lib/contracts/benchmark";
import { paperFindingSchema } from "@/lib/contracts/graders/review";
import { effectiveLimits } from "@/lib/contracts/limits";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { readCheckout } from "@/lib/formats/checkouts";
import { readTaskManifest } from "@/lib/formats/task-manifest";
import { readToml } from "@/lib/formats/toml";
import { ownPath } from "@/lib/server/root";
import { agentFiles } from "@/lib/services/testing/fixtures";
import { startProvider } from "@/runner/gateway/testing/provider";
import { countTokens } from "@/runner/graders/desk";
import { findPaper } from "@/runner/graders/review/paper";
import { formWith } from "@/runner/graders/review/testing/samples";
import { runTask } from "@/runner/local";

vi.setConfig({ testTimeout: 1_800_000 });

const dir = process.env.ASSAY_RESEARCHARENA;
const catalog = ownPath("catalog");
const judges = ["openai/gpt-5.4"];

describe.skipIf(!dir)("a checkout of ResearchArena, which ASSAY_RESEARCHARENA must name", () => {
  test("gives the catalog's 13 topics, and a GPU to those that the catalog says", async () => {
    const { manifest, tasks } = await readCheckout({ dir, scratch: tempDir(), catalog }, { judges });
    const [{ limits }] = benchmarkManifestSchema.parse(readToml(Buffer.from(manifest), "manifest")).tracks;
    const specs = tasks.map(({ dir, slug }) =>
      readTaskManifest(readFileSync(path.join(dir, "task.toml")), slug),
    );
    expect(specs.map((spec) => [spec.category, effectiveLimits(limits, spec).gpus])).toEqual([
      ...Array(5).fill(["CPU", 0]),
      ...Array(8).fill(["GPU", 1]),
    ]);
  });

  test("a topic runs, with an agent that hands in a released paper stage by stage", async () => {
    const provider = await startProvider({
      script: ({ text }) => {
        const looks = text.includes("Steps left") ? [] : [{ tool: "read", path: "plan.json" }];
        return { text: text.includes("Now write your review") ? formWith(4) : JSON.stringify({ looks }) };
      },
    });
    onTestFinished(provider.close);
    const agent = folderOf(
      agentFiles(
        "replay",
        `cd work; test -s /app/guidelines/idea_guidelines.md || exit 1; case $ASSAY_STAGE-$ASSAY_STEP in
        ideation-work) cp idea.json proposal.md plan.json /app;;
        experiments-work) cp -r exp /app; echo '{}' > /app/results.json;;
        paper-work) cp paper.* references.bib /app;; esac`,
      ),
    );
    cpSync(path.join(dir, "papers/claude/causal_learning_trial1"), path.join(agent, "work"), {
      recursive: true,
    });
    const report = await runTask({
      source: { dir, task: "causal-learning", catalog, judges },
      agent,
      limits: { network: "none" },
      variables: {
        ASSAY_SANDBOX: "bubblewrap",
        ASSAY_UPSTREAMS: `openai=${provider.url}`,
        OPENAI_API_KEY: "scripted",
      },
    });
    expect(report, report.detail).toMatchObject({
      status: "graded",
      score: 4,
      agentEnd: { reason: "finished" },
    });
    const [{ body }] = provider.requests;
    const first = body.messages.map(({ content }) => content).join("\n");
    expect(first).toMatch(/E-Valued Causal Discovery[^]*not traced[^]*unchecked: /);
    console.log(`A reviewer's first question has ${countTokens(first)} tokens, by the desk's estimate.`);
  });

  test("all 117 released papers are found, and six of their PDFs are of another text", async () => {
    const papers = [];
    for (const agent of ["claude", "codex", "kimi"]) {
      for (const name of readdirSync(path.join(dir, "papers", agent))) {
        const found = await findPaper(
          path.join(dir, "papers", agent, name),
          ["paper.tex"],
          new AbortController().signal,
        );
        papers.push(paperFindingSchema.parse(found.finding));
      }
    }
    expect(papers.filter(({ title }) => title)).toHaveLength(117);
    expect(papers.filter(({ notices }) => notices.join().includes("PDF"))).toHaveLength(6);
    const tokens = papers.map(({ text }) => countTokens(text));
    console.log(`The median paper has ${median(tokens)} tokens, and the longest ${Math.max(...tokens)}.`);
  });
});
