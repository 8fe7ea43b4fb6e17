import { findingSchema } from "@/lib/contracts/findings";
import { Refusal } from "@/lib/contracts/errors";
import { AgentFolder } from "@/runner/files/folder-view";
import { traceNumbers } from "@/runner/graders/numbers";
import { gatherReferences } from "@/runner/graders/references/gather";
import { findPaper } from "@/runner/graders/review/paper";
import { pdfOf } from "@/runner/graders/review/testing/samples";
import { inFolder } from "./samples";

const LATEX = {
  "paper.tex": String.raw`\documentclass{article}
\title{On \emph{sorting}} % a draft
\begin{document}
\input{results}
As \citep[p.~2]{one, two} found, $1.5 \times 10^{-3}$ is 12.5\%.
\bibliography{refs}
\end{document}`,
  "results.tex": String.raw`\begin{tabular}{ll} Ours & \textbf{0.42} $\pm$ 0.01 \\ \end{tabular}`,
  "refs.bib": String.raw`@string{j = "Sorting"}
@article{one, title = {On {Z}o\"e}, author = "Al, B. and others", journal = j # " Letters", year = 2020}
@misc{two, title = {More}, eprint = {2101.00001}, doi = {10.1000/1}}`,
  "log.txt": "accuracy=0.4213 loss=1.5e-3\n",
};
const MARKDOWN = `# On sorting

It took **0.42** s, or 12.5% less.

## References

[1] B. Al and C. Bo. "On sorting". *Letters*, 2020. arXiv:2101.00001
[2] D. Cy (2019). [More](https://doi.org/10.1000/1).
`;

/** Whatever an agent leaves, what is found in it must be fit to send to the portal. */
const readPaper = inFolder(async (workspace) => {
  const { signal } = new AbortController();
  const found = await findPaper(workspace, ["paper.tex", "paper.md", "paper.pdf"], signal);
  if (!found) throw new Refusal("invalid", "There is no paper.");
  const paper = findingSchema.parse(found.finding);
  findingSchema.parse(await traceNumbers({ paper, workspace, signal }));
  return gatherReferences(paper, await AgentFolder.of(workspace));
});

export const PAPER_READERS = [
  ["a paper in LaTeX, with its references and logs", LATEX, readPaper, 20],
  ["a paper in Markdown", { "paper.md": MARKDOWN }, readPaper, 20],
  // Each starts a process.
  ["a paper as PDF", { "paper.pdf": pdfOf(["On sorting", "It took 0.42 s."]) }, readPaper, 1],
];
