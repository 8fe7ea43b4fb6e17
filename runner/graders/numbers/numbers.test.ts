import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { numbersFindingSchema } from "@/lib/contracts/graders/review";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { MAX_FILE_BYTES, traceNumbers } from ".";
import { statedNumbers } from "./stated";

async function trace(text, workspace, signal = new AbortController().signal) {
  const paper = { source: "main.md", format: "markdown", text };
  return numbersFindingSchema.parse(await traceNumbers({ paper, workspace, signal }));
}

const written = (format, text) => statedNumbers({ format, text }).map((each) => each.written);
const values = ({ numbers }) =>
  Object.fromEntries(numbers.map(({ written, found }) => [written, found?.value ?? null]));

describe("the numbers that a paper states", () => {
  it("are its results in LaTeX, and not its layout, citations or names", () => {
    const text = String.raw`\usepackage[margin=1.25in]{geometry}\linespread{1.05}
\newcommand{\best}{93.17}
\begin{document}\includegraphics[width=0.48\textwidth]{fig2.5.pdf}\vspace{-0.35cm}
Section~4.2 and Table 3.1 follow \citep[p.~123]{lee2019} in 2019, with GPT-3.5, Qwen2.5-1.5B and Python 3.11.
We use 5 seeds, 128 units and 1000 steps, at $p<0.05$ with a 95\% CI, in \begin{tabular}{p{2.5cm}}
$-0.189\pm0.016$ & \textbf{.882} & 12\% & 5{,}347 & $1.2\times10^{-3}$ & 3.4x & 0.31--0.47 & 8.2pp \\
\begin{thebibliography}{9}\bibitem{a} Pages 123--456.\end{thebibliography} It ends at 7.25.`;
    expect(written("latex", text).join(" ")).toBe(
      "93.17 0.189 0.016 .882 12% 5,347 1.2×10^-3 3.4 0.31 0.47 8.2 7.25",
    );
  });

  it("are those of Markdown's prose and tables, each with its line", () => {
    const text = [
      "## 3.1 Results [12, 13]",
      "See [the 2.5 run](https://example.org/4.75) of 2024-03-05.",
      "```\nrate = 0.003\n```",
      "| ours | 71.3 % | 2e-4 | 1.5e-4 |",
      "## References\n1. Lee, A. A title. Pages 123-456.\n## Appendix\nIt took 41.9 s.",
    ].join("\n");
    const found = statedNumbers({ format: "markdown", text }).map(
      ({ written, line }) => `${written}@${line}`,
    );
    expect(found).toEqual(["2.5@2", "71.3%@6", "1.5e-4@6", "41.9@10"]);
  });
});

describe("tracing", () => {
  it("allows for rounding and percentages, and for nothing else", async () => {
    const workspace = folderOf({
      "results.json": '{\n"acc": 0.91346,\n"loss": -0.2345, "rows": 15347, "rate": 1.23e-3, "share": 66.49}',
      "logs/train.log": Buffer.from(
        "\uFEFF12:34:56.7 start\r\nf1=\x1b[32m0.7771\x1b[0m run_3.33 v1.4.2\r\n",
        "utf16le",
      ),
    });
    const text = "91.3% 0.9135 0.234 0.235 15,347 1.2e-3 0.665 77.7 | 0.914 91.4% 0.236 3.33 1.4 9.13";
    const finding = await trace(text, workspace);
    expect(values(finding)).toEqual({
      ...{ "91.3%": "0.91346", "0.9135": "0.91346", "0.234": "0.2345", "0.235": "0.2345", "15,347": "15347" },
      ...{ "1.2e-3": "1.23e-3", "0.665": "66.49", "77.7": "0.7771" },
      ...{ "0.914": null, "91.4%": null, "0.236": null, "3.33": null, "1.4": null, "9.13": null },
    });
    expect(finding).toMatchObject({
      total: 14,
      traced: 8,
      byChance: 0,
      searched: { files: 2, complete: true },
    });
    expect(finding.numbers[7].found).toEqual({ file: "logs/train.log", line: 2, value: "0.7771" });
  });

  it("takes neither the paper, its plans, code, nor anything outside the workspace as evidence", async () => {
    const names = [
      "main.md",
      "main.log",
      "paper.txt",
      "plan.json",
      "self_review.json",
      "plot.py",
      ".git/x.log",
    ];
    const workspace = folderOf(Object.fromEntries(names.map((name) => [name, "0.8123"])));
    const outside = folderOf({ "results.json": "0.8123" });
    symlinkSync(outside, path.join(workspace, "results"));
    symlinkSync(path.join(outside, "results.json"), path.join(workspace, "results.json"));
    execFileSync("mkfifo", [path.join(workspace, "pipe.log")]);
    expect(await trace("We reach 0.8123.", workspace)).toMatchObject({ traced: 0, searched: { files: 0 } });
  });

  it("says that a match means nothing where the logs hold every number", async () => {
    const all = Array.from({ length: 1000 }, (_, at) => at / 1000).join("\n");
    expect(await trace("0.123 and 45.6%", folderOf({ "a.log": all }))).toMatchObject({
      traced: 2,
      byChance: 1,
    });
  });

  it("says when it left something unread, lists at most 500, and can be stopped", async () => {
    const workspace = folderOf({ "big.log": `0.25${" ".repeat(MAX_FILE_BYTES)}0.75` });
    const finding = await trace(`0.75 ${"0.25 ".repeat(600)}`, workspace);
    expect(finding).toMatchObject({ total: 601, traced: 600, searched: { complete: false } });
    expect(finding.numbers).toHaveLength(500);
    await expect(trace("0.25", workspace, AbortSignal.abort())).rejects.toThrow();
  });
});
