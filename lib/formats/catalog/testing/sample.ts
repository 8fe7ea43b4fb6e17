import { stringify } from "smol-toml";

const metrics = [{ slug: "value", title: "Value", scored: true }];

/** A small described benchmark, with each file's table to change before `filesOf` writes it. */
const sample = () => ({
  benchmark: {
    name: "Sample",
    summary: "Two tasks.",
    normalization: "none",
    default_stat: "mean",
    published_tracks: [
      { slug: "short", name: "Short", hours: 1 },
      { slug: "long", name: "Long", hours: 8, usd: 5 },
    ],
  },
  about: {
    notes: ["First note.", "Second note."],
    sources: [
      { slug: "paper", label: "The paper", url: "https://example.org/paper", note: "Read in a copy." },
    ],
    panels: [
      {
        slug: "style",
        title: "Style",
        about: "How it reads.",
        unit: "score",
        source: "paper",
        measures: [
          { key: "clarity", label: "Clarity" },
          { key: "brevity", label: "Brevity" },
        ],
      },
    ],
    human_results: [
      { slug: "people", label: "People", kind: "threshold", source: "paper", score: 0.9, scope: "one task" },
    ],
  },
  tasks: {
    defaults: { subtasks: [{ slug: "main", title: "Main", metrics: structuredClone(metrics) }] },
    tasks: [
      { slug: "first", title: "First", category: "Easy" },
      { slug: "second", title: "Second", category: "Hard" },
    ],
  },
  entries: {
    defaults: { source: "paper", track: "short" },
    entries: [
      { slug: "ran", name: "Ran", model: "m1", notes: ["About it."], date: "2025-01-02" },
      { slug: "told", name: "Told", track: "long", aggregates: { stats: [{ stat: "mean", total: 0.25 }] } },
    ],
  },
  runs: [
    "entry,task,run,status,score,clarity",
    "ran,first,1,graded,0.2,7",
    "ran,first,2,graded,0.4,",
    "ran,second,1,graded,0.9,5",
  ],
});

/** The sample's files, by name, after `change`. */
export function filesOf(change) {
  const folder = sample();
  change?.(folder);
  const { runs, ...tables } = folder;
  return {
    ...Object.fromEntries(Object.entries(tables).map(([name, table]) => [`${name}.toml`, stringify(table)])),
    ...(runs && { "runs.csv": runs.join("\n") }),
  };
}
