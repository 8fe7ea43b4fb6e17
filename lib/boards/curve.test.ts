import { expect, test } from "vitest";
import { range } from "@/lib/scoring/testing/boards";
import { curveLines, curveOf, ksOf } from "./curve";
import { ALL, humanResult, outside, paper, viewed } from "./testing/viewed";

const everywhere = (runs) => ALL.map(() => runs);
const near = (...points) => points.map(([k, score]) => ({ k, score: expect.closeTo(score) }));

function curves(scores, options = {}) {
  const { board } = viewed(scores, options);
  const ks = ksOf(board.entries, board);
  const rows = Object.fromEntries(board.entries.map((row) => [row.id, curveOf(row, ks)]));
  return { ks, rows, lines: Object.fromEntries(curveLines(board, ks).map((each) => [each.line.id, each])) };
}

test("a curve runs from the mean to the best, and stops at the task with the fewest runs", () => {
  const { rows } = curves({
    full: everywhere([0, 0.3, 0.9]),
    short: [[0, 0.6], ...everywhere([0, 0.3, 0.9]).slice(1)],
    part: [[1, 1, 1]],
  });
  expect(rows.full).toEqual(near([1, 0.4], [2, 0.7], [3, 0.9]));
  expect(rows.short.map(({ k }) => k)).toEqual([1, 2]);
  expect(rows.part).toEqual([]);
});

test("a paper's row has only the points that its source gives", () => {
  const fields = { printed: paper({ mean: 0.4, "best@9": 0.8, median: 0.3 }) };
  expect(curves({ printed: [] }, { fields }).rows.printed).toEqual(near([1, 0.4], [9, 0.8]));
});

test("very many runs give a short list of k that ends at the largest allowed", () => {
  const { ks } = curves({ many: everywhere(range(120, (run) => run / 120)) });
  expect(ks.length).toBeLessThan(16);
  expect(ks.at(-1)).toBe(100);
});

test("people get a curve of their own, and a human Best@3 is a point at 3, whatever the board shows", () => {
  const { lines } = curves(
    { agent: everywhere([0, 0.3, 0.9]), people: everywhere([0.2, 0.6]) },
    {
      stat: "median",
      fields: { people: outside({ people: { n: 2, vouched: true } }) },
      about: { humanResults: [humanResult({ stat: "best@3" }), humanResult({ slug: "few", tasks: ["t0"] })] },
      edit: (data) => (data.tasks[0].subtasks[0].metrics[0].baseline = 0.85),
    },
  );
  expect(lines.people).toMatchObject({ level: false, points: near([1, 0.4], [2, 0.6]) });
  expect(lines.experts).toMatchObject({ level: false, points: near([3, 0.7]) });
  expect(lines.baseline).toMatchObject({ level: true, line: { score: expect.closeTo(0.35) } });
  expect(lines.few).toBeUndefined();
});
