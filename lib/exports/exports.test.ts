import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { range } from "@/lib/scoring/testing/boards";
import { badgeSvg } from "./badge";
import { snapshotBibtex } from "./bibtex";
import { boardCsv } from "./csv";
import { boardEmbed } from "./embed";
import { boardLatex } from "./latex";
import { latexText } from "./latex-text";
import { boardSvg } from "./svg";
import { AWKWARD_NAMES, awkwardBoard, boardOf, runsAbout } from "./testing/boards";
import { readCsv, readXml, titleOf } from "./testing/read";

const awkward = awkwardBoard();
const plain = boardOf({ first: runsAbout(0.5), second: runsAbout(-0.4), partial: [[1, 1, 1]] });
const percent = boardOf({ first: runsAbout(0.5) }, { unit: "percent", stat: "mean" });
const named = (name) => ({
  ...plain,
  benchmark: { ...plain.benchmark, name },
  entries: [{ ...plain.entries[0], entry: name, model: `${name}.`, lab: { slug: "lab", name } }],
});
const anyName = fc.oneof(
  fc.string({ unit: "binary", minLength: 1 }),
  fc.string({ unit: fc.constantFrom(..."\\{}%&$#<>\"'=+-@[*\n\ud800\uffff\0 a"), minLength: 1 }),
);
const forAnyName = (check) => fc.assert(fc.property(anyName, check), { seed: 1, numRuns: 100 });

describe("CSV", () => {
  test("holds each figure in full, as a number, and names the statistic and the interval", () => {
    const text = boardCsv(plain);
    expect(text).toMatch(/^rank,entry,lab,model,provenance,score,low,high,mean,/);
    const [, second, partial] = readCsv(text);
    for (const key of ["rank", "score", "low", "high", "mean"])
      expect(Number(second[key]), key).toBe(plain.entries[1][key]);
    expect(second).toMatchObject({
      ...{ score: expect.stringMatching(/^-0\.\d{9}/), stat: "best@3" },
      ...{ interval_method: "expanded", interval_unit: "tasks", interval_level: "0.95" },
    });
    expect(partial).toMatchObject({
      rank: "",
      score: "",
      has_result: "true",
      unranked: plain.entries[2].unranked,
    });
  });

  test("keeps fractions on a board shown in percent, and adds a chosen category", () => {
    const [row] = readCsv(boardCsv(percent, { category: "text" }));
    const { score, categories } = percent.entries[0];
    expect(row).toMatchObject({
      ...{ score: String(score), shown_as: "percent", category: "Text" },
      category_score: String(categories.find(({ category }) => category === "Text").score),
    });
  });

  test("keeps the released columns in their places", () => {
    const heads = boardCsv(percent, { category: "text" }).split("\n")[0].split(",");
    expect(heads.slice(32, 38).join()).toBe("shown_as,id,category,category_score,category_low,category_high");
    const oldSnapshot = { ...percent, tasks: percent.tasks.map(({ task }) => ({ task })) };
    expect(boardCsv(oldSnapshot)).toContain(",shown_as,id\n");
  });

  test.each(["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"])("%j stays text", (name) => {
    expect(readCsv(boardCsv(named(name)))[0].entry).toMatch(/^'/);
  });

  test("is marked as UTF-8 where it is not ASCII, and no name moves a cell", () => {
    expect(boardCsv(named("Zoë"))).toMatch(/^\ufeffrank,/);
    forAnyName((name) => {
      expect(readCsv(boardCsv(named(name)))).toMatchObject([{ rank: "1", id: "first" }]);
    });
  });
});

describe("LaTeX", () => {
  test("has the mean beside Best@k, the lines, the unranked and a caption that names the interval", () => {
    const table = boardLatex(plain);
    expect(table).toContain("Rank & Entry & Best@3 & 95\\% interval & Mean & Provenance \\\\");
    expect(table).toContain("1 & first & 0.717 & {[}0.675, 0.746{]} & 0.631 & self-reported \\\\");
    expect(table).toContain("2 & second & $-$0.183 &");
    expect(table).toMatch(/--\$\^\{1\}\$ & partial &[^]*\$\^\{1\}\$Unranked: No runs on 5 of the 6 tasks\./);
    expect(table).toMatch(/Baseline & 0\.250 [^]* Published result \(human\) & 0\.900/);
    expect(table).toMatch(
      /\\caption\{Bench: Best@3 on 6 tasks\. Intervals: 95\\%, expanded bootstrap over tasks/,
    );
    expect(boardLatex(percent)).toContain("first & 63.1\\% &");
  });

  test.each([
    ["50% & a_b #1 $", "50\\% \\& a\\_b \\#1 \\$"],
    ["\\x{", "\\textbackslash{}x\\textbraceleft{}"],
    ["[a]* --", "{[}a{]}{*} -{}-"],
    ["Zoe\u0308 í τ²", "Zo\\\"{e} \\'{\\i} $\\tau$$^2$"],
    ["字", "{\\ifdefined\\Umathcode 字\\else {\\tiny U+5B57}\\allowbreak\\fi}"],
  ])("writes %s", (text, written) => expect(latexText(text)).toBe(written));

  test("no name adds a column, a comment or an open brace, in the table or in BibTeX", () => {
    const count = (text, pattern) => text.split(pattern).length - 1;
    const cited = { id: "0".repeat(32), url: "https://example.org/s", createdAt: "2026-03-01T00:00:00Z" };
    forAnyName((name) => {
      const table = boardLatex(named(name));
      expect(count(table, /(?<!\\)&/)).toBe(4 * 5);
      expect(count(table, /(?<!\\)[%#]/)).toBe(1);
      for (const text of [table, snapshotBibtex(cited, named(name))])
        expect(count(text, "{")).toBe(count(text, "}"));
    });
  });

  test("a long word can break", () => {
    expect(boardLatex(named("w".repeat(60)))).not.toMatch(/& .*w{17}/);
  });

  test("a board too long for a page goes on in further tables", () => {
    const entries = range(80, (index) => ({ ...plain.entries[0], entry: `agent${index}` }));
    const table = boardLatex({ ...plain, entries });
    expect(table.match(/\\begin\{table\}/g)).toHaveLength(3);
    expect(table.match(/agent\d+/g)).toEqual(entries.map(({ entry }) => entry));
  });
});

describe("SVG", () => {
  test("draws scores, intervals, means and lines on one axis", () => {
    const drawn = readXml(boardSvg(plain));
    const tick = (label) => Number(drawn.find(({ text }) => text === label).x);
    const at = (value) => expect.closeTo(tick("0.0") + value * (tick("1.0") - tick("0.0")), 1);
    const places = (name, key) => drawn.filter((each) => each.name === name).map((each) => Number(each[key]));
    const { score, low, high, mean } = plain.entries[1];
    expect(places("circle", "cx")).toEqual(expect.arrayContaining([at(score), at(mean)]));
    expect(places("line", "x1")).toEqual(expect.arrayContaining([at(low), at(0.25), at(0.9)]));
    expect(places("line", "x2")).toContainEqual(at(high));
    expect(drawn.find(({ name }) => name === "desc").text).toContain("expanded bootstrap over tasks");
    expect(readXml(boardSvg(percent)).map(({ text }) => text)).toEqual(
      expect.arrayContaining(["63.1%", "40%"]),
    );
  });

  test("is well-formed for any name, and with no rows", () => {
    expect(titleOf(boardSvg(awkward))).toContain(AWKWARD_NAMES[1]);
    expect(boardSvg({ ...plain, entries: [], baselines: [] })).not.toMatch(/NaN|Infinity/);
    forAnyName((name) => {
      const board = named(name);
      readXml(boardSvg(board));
      readXml(badgeSvg(board, board.entries[0]));
    });
  });
});

test("an export credits a reported row's source, marks people, and says where a stated total differs", () => {
  const [first, second] = plain.entries;
  const claims = [{ stat: "best@3", claimed: 0.9, differs: true }];
  const entries = [
    { ...first, provenance: "reported", source: { label: "The paper", url: null }, claims, aggregates: {} },
    { ...second, people: { n: 4 } },
  ];
  const board = { ...plain, entries };
  expect(readCsv(boardCsv(board))).toMatchObject([
    { source: "The paper", claimed: "0.9", runs: "" },
    { people: "true" },
  ]);
  expect(boardLatex(board)).toMatch(
    /from The paper\. For 1 entry, the source's own total differs[^]*source states 0\.900[^]*4 people/,
  );
});

const withWithdrawals = {
  ...plain,
  withdrawn: ["back", ..."abcdefg"].map((name) => ({
    entry: { name },
    lab: { name: "Lab" },
    returnedAt: name === "back" ? "2026-01-01T00:00:00Z" : null,
  })),
};

test("the CSV counts the entries that were withdrawn, and gives them no line", () => {
  expect(readCsv(boardCsv(withWithdrawals)).map((row) => row.board_withdrawn)).toEqual(["7", "7", "7"]);
});

describe.each([
  ["LaTeX", boardLatex],
  [
    "SVG",
    (board, options) =>
      readXml(boardSvg(board, options))
        .map(({ text }) => text)
        .join(" "),
  ],
  ["the embed", (board, { leftOut, ...query } = {}) => boardEmbed(board, { ...query, limit: 9 }, leftOut)],
])("%s, like the page,", (_, write) => {
  const [first, second] = plain.entries;

  test("marks a score that no result is behind", () => {
    expect(write(plain)).not.toContain("no valid result");
    expect(write({ ...plain, entries: [{ ...first, hasResult: false }] })).toContain("no valid result");
  });

  test("gives the figure on a chosen category, and says that rows are left out", () => {
    const { score } = first.categories.find(({ category }) => category === "Text");
    expect(write(plain)).not.toContain(score.toFixed(3));
    const text = write(plain, { category: "TEXT", leftOut: 2 });
    for (const part of [score.toFixed(3), "Text: Best@3 on that", "leaves out 2 entries"])
      expect(text.replace(/\s+/g, " ")).toContain(part);
  });

  test("names the entries that were withdrawn, and none that came back", () => {
    expect(write(plain)).not.toContain("Withdrawn");
    const text = write(withWithdrawals).replace(/\s+/g, " ");
    expect(text).toContain(
      "Withdrawn, and not shown: a (Lab); b (Lab); c (Lab); d (Lab); e (Lab); and 2 more.",
    );
  });

  test("does not call an undisclosed budget a different one", () => {
    const entries = [first, { ...second, budget: { ...second.budget, hours: 2 } }];
    expect(write({ ...plain, entries })).toContain("undisclosed");
  });
});

test("a badge gives rank, statistic, mean and provenance, and claims no more", () => {
  const [first, second, partial] = plain.entries;
  const words = (row, board = plain) => titleOf(badgeSvg(board, row));
  expect(words(first)).toBe("Bench: first · #1 of 2 ranked · Best@3 0.717 (mean 0.631): self-reported");
  expect(words(partial)).toBe("Bench: partial · unranked for Best@3: self-reported");
  expect(words({ ...first, provenance: "runner" })).toMatch(/: portal-run, unsandboxed$/);
  expect(words({ ...first, hasResult: false })).toContain("first · no valid result");
  expect(words(first, { ...plain, entries: [first, { ...second, rank: 1 }] })).toContain("tied #1 of 2");
  expect(words({ ...first, people: { n: 2 } })).toMatch(/: people, self-reported$/);
  expect(words(percent.entries[0], percent)).toContain("Mean 63.1%:");
  expect(words(undefined)).toBe("Bench: no entry ranked for Best@3");
});

test("the embedded board keeps names as text, and says when it is cut short", () => {
  const page = boardEmbed(awkward, { limit: 3, q: '"><b>' });
  expect(page).toContain("&lt;script&gt;alert(1)");
  expect(page).not.toMatch(/<script|"><b>|Zoë/);
  expect(page).toContain("The first 3 of 7 entries.");
});
