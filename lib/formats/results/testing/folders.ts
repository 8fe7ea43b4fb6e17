const within = (folder, files) =>
  Object.fromEntries(
    Object.entries(files)
      .filter(([, content]) => content !== undefined)
      .map(([name, content]) => [`${folder}/${name}`, content]),
  );

export const review = (reviewer, overall, more = {}) => ({
  source: `agent:${reviewer}`,
  overall_score: overall,
  scores: { novelty: 5, results_integrity: 7 },
  summary: `${reviewer} has read it.`,
  strengths: ["It is short."],
  weaknesses: ["One seed."],
  ...more,
});

export const LATEX = String.raw`\documentclass{article}
\begin{document}

\section{Results}
Sorting took \textbf{0.42} s.
\end{document}
`;

export const paperFolder = (folder, reviews, files = {}) =>
  within(folder, { "reviews.json": { reviews }, "paper.tex": LATEX, ...files });

/** The time-series grader's output, with one sub-task's results. */
export const report = (value) => ({
  real: { PAM: { Average: { mean: value }, Zeros: { mean: 0.5 } } },
  synthetic: {},
});

export const runFolder = (id, files = {}, metadata = {}) =>
  within(`runs/2026-01-05/${id}`, {
    "metadata.json": {
      ...{ task_dir: "/home/hana/gym/tasks/test/time-series-explanation" },
      ...{ run_group: "2026-01-05", run_id: id, ...metadata },
    },
    "status.json": { status: "submitted" },
    "usage_summary.json": { hours_spent: 2, budget_spent: 3.5, log_files: ["cost_summary.json"] },
    "plan.json": {
      agent: {
        command: ["python", "-m", "ResearchGym.agents.Codex.run_cli"],
        env: { RG_MODEL: "m1", RG_TIME_HOURS: "12.0", RG_BUDGET_LIMIT: "10.0" },
      },
      runtime: { shell: ["bash", "-c", "export OPENAI_API_KEY=plain-words-that-no-pattern-knows"] },
    },
    ...files,
  });
