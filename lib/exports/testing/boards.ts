import { buildBoard } from "@/lib/boards/build";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { entry, range, task } from "@/lib/scoring/testing/boards";

export const AWKWARD_NAMES = [
  '=Lab, "X"',
  "[v2] 100% & more_{a}^b #1 $5 ~ \\input{x}",
  "*star* <script>alert(1)</script> -- | `q`",
  "Zoë Łukasz Nguyễn τ²-bench ą",
  "通义千问 🚀 Привет",
  "tab\there\nnew\u0000line\u001b[31m\ud800",
];

/** Three runs on each of six tasks, spread about `level`. */
export const runsAbout = (level) => range(6, (t) => range(3, (r) => level + ((t * 7 + r * 3) % 11) / 40));

/** `scores` holds each entry's runs by task, and `fields` whatever else an entry should have. */
export function dataOf(scores, { fields = {}, unit = "score", name = "Bench" } = {}) {
  return {
    benchmark: { slug: "bench", name, edition: 1 },
    rules: { normalization: "none", floor: -1 },
    about: { ...NOTHING_PUBLISHED, unit },
    tracks: [],
    tasks: range(6, (index) => ({
      ...task(`t${index}`, { baseline: 0.25, reference: 0.9 }),
      title: `Task ${index}`,
      category: index < 3 ? "Vision" : "Text",
      baseline: null,
      reference: { kind: "published-result", label: "The paper", url: null, source: null },
    })),
    entries: Object.entries(scores).map(([name, runs]) => ({
      ...entry(name, runs),
      ...{ lab: null, model: null, track: null, provenance: "self-reported", sandboxed: false },
      ...{ updatedAt: null, pending: null, outside: null },
      ...fields[name],
    })),
  };
}

export const boardOf = (scores, { stat = "best@3", ...options } = {}) =>
  buildBoard(dataOf(scores, options), { stat, interval: "expanded", track: null });

export const awkwardBoard = (options = {}) =>
  boardOf(
    {
      ...Object.fromEntries(AWKWARD_NAMES.map((name, index) => [name, runsAbout(0.7 - index / 6)])),
      partial: [[0.5, 0.5, 0.5]],
    },
    { name: AWKWARD_NAMES[1], ...options },
  );
