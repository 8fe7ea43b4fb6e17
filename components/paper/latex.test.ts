import { expect, test } from "vitest";
import { layOut } from "./latex";

test("each line keeps its number and all its characters", () => {
  const source = String.raw`\documentclass{article}
\begin{document}

\section{Cost}
It costs \$5 \emph{at most}.
% \begin{tabular}
\begin{tabular}{ll}
a & b \\
\end{tabular}
After.`;
  const { preamble, body, rest } = layOut(source, true);
  expect(body.map(({ number, kind }) => `${number} ${kind}`)).toEqual([
    "2 prose",
    "4 heading",
    "5 prose",
    "6 comment",
    "7 code",
    "8 code",
    "9 code",
    "10 prose",
  ]);
  expect(body[2].pieces).toEqual([String.raw`It costs \$5 `, String.raw`\emph{`, "at most", "}", "."]);
  for (const { number, pieces } of [...preamble, ...body])
    expect(pieces.join("")).toBe(source.split("\n")[number - 1]);
  expect([preamble.length, body[1].apart, rest]).toEqual([1, true, ""]);
});

test("a text of very many lines or marks is all there, in few elements", () => {
  const { body, rest } = layOut("x\n".repeat(100_000), false);
  expect([body.length, rest.split("\n").length]).toEqual([5000, 95_000]);
  const marks = "{a".repeat(100_000);
  expect(layOut(marks, true).body[0].pieces).toEqual([marks]);
});
