import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { identify } from "@/lib/formats/snapshot";
import { FIRST_SNAPSHOT, firstSnapshot } from "@/lib/formats/testing/first-snapshot";
import { checkSnapshot } from "./check";
import { describeVerification } from "./report";

const checkText = (text, cited) => checkSnapshot(Buffer.from(text), "it.json", cited);
const check = (snapshot, cited) => checkText(JSON.stringify(snapshot), cited);
const dataOf = (snapshot, name) => snapshot.data.entries.find((entry) => entry.name === name);

/** Changed by someone who knows to make the hash and the id match again. */
function forged(change) {
  const snapshot = firstSnapshot();
  change(snapshot);
  return { ...snapshot, ...identify(snapshot) };
}

test("a snapshot of format 1 verifies, and the report says what that leaves open", () => {
  const result = check(firstSnapshot());
  expect(result).toMatchObject({ ok: true, id: FIRST_SNAPSHOT.id, entries: 8, differences: [] });
  expect(describeVerification(result).join("\n")).toMatch(
    /^Verified: snapshot \w{32}\n[^]*For 3 entries.*aggregates[^]*Compare this id[^]*does not show that the runs took place/,
  );
});

describe("a copy verifies when it is", () => {
  const text = JSON.stringify(firstSnapshot(), null, 4);
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  test.each([
    ["in another order of keys", JSON.stringify(firstSnapshot(), reversed)],
    ["saved with CRLF and a byte-order mark", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["spelled as Python would", text.replaceAll("ë", "\\u00eb").replace(/: (\d+),$/gm, ": $1.0,")],
    ["gzipped", gzipSync(text)],
  ])("%s", (_, copy) => expect(checkText(copy)).toMatchObject({ ok: true, id: FIRST_SNAPSHOT.id }));
});

describe("with the hash made to match, it still catches", () => {
  const { score, low } = firstSnapshot().board.entries[0];
  const zoe = (field, more = {}) => ({ entry: "Zoë", field, ...more });
  test.each([
    [
      "a raw result",
      (s) => (dataOf(s, "Zoë").runs[0].results.main.score = 0.99),
      zoe("tasks[t0].runScores[0]", { stated: 0.4, recomputed: 0.99 }),
    ],
    ["a run left out", (s) => dataOf(s, "Zoë").runs.pop(), zoe("runs", { stated: 27, recomputed: 26 })],
    ["a score", (s) => (s.board.entries[0].score = 0.9), zoe("score", { stated: 0.9, recomputed: score })],
    ["a bound's tenth digit", (s) => (s.board.entries[0].low += 1e-10), zoe("low", { recomputed: low })],
    ["a name", (s) => (s.board.entries[0].entry = "Mine"), zoe("entry", { stated: "Mine" })],
    ["a provenance", (s) => (dataOf(s, "Zoë").provenance = "reported"), zoe("provenance")],
    ["a figure left out", (s) => delete s.board.entries[0].claims, zoe("claims", { stated: undefined })],
    ["a figure left out of every row", (s) => s.board.entries.forEach((row) => delete row.low), zoe("low")],
    ["a field added", (s) => (s.board.entries[0].constructor = 1), zoe("constructor", { stated: 1 })],
    ["a row left out", (s) => s.board.entries.shift(), zoe("row", { recomputed: "listed" })],
    ["a row added", (s) => s.board.entries.push(s.board.entries[0]), zoe("row", { stated: "listed" })],
    ["the rows' order", (s) => s.board.entries.reverse(), zoe("place in the list", { stated: 8 })],
    ["the statistic", (s) => (s.settings.stat = "mean"), { field: "stat", recomputed: "mean" }],
    ["the seed", (s) => (s.settings.seed = 7), { field: expect.stringMatching(/^(low|high)$/) }],
    ["the resamples", (s) => (s.settings.resamples = 100), { field: "settings.resamples", stated: 100 }],
    ["the track", (s) => (s.settings.track = "small"), { entry: "second", field: "track" }],
    ["a line", (s) => (s.board.baselines[1].score = 0.1), { field: "baselines[reference].score" }],
    ["no board at all", (s) => delete s.board, { field: "board" }],
  ])("%s", (_, change, difference) => {
    const { ok, differences } = check(forged(change));
    expect(ok).toBe(false);
    expect(differences).toContainEqual(expect.objectContaining(difference));
  });

  test.each([
    [(s) => (dataOf(s, "Zoë").runs[0].results.main.score = "high"), /data\.entries\.0\.runs\.0/],
    [(s) => (s.settings.interval = "runs"), /not offered for Best@3/],
    [(s) => s.data.entries.push(s.data.entries[0]), /two entries have one id/],
  ])("results that give no board (%#)", (change, reason) => {
    expect(check(forged(change))).toMatchObject({ ok: false, problems: [expect.stringMatching(reason)] });
  });
});

test("a change that moves no figure is caught by the hash, or else by the cited id", () => {
  const change = (snapshot) => (snapshot.data.tracks[0].name = "Large");
  const edited = firstSnapshot();
  change(edited);
  expect(check(edited)).toMatchObject({ ok: false, differences: [{ field: "id" }, { field: "hash" }] });
  expect(check(forged(change)).id).not.toBe(FIRST_SNAPSHOT.id);
  expect(check(forged(change), FIRST_SNAPSHOT.id).problems).toEqual([expect.stringMatching(/was cited/)]);
  expect(check(firstSnapshot(), FIRST_SNAPSHOT.id).ok).toBe(true);
});

test("another machine's last bits, and fields that boards have gained since, do not fail it", () => {
  const older = forged(({ board }) => {
    board.entries[0].low *= 1 + 4 * Number.EPSILON;
    for (const row of board.entries) delete row.measures;
  });
  expect(check(older)).toMatchObject({ ok: true, unstated: expect.arrayContaining(["entries.measures"]) });
});

test("an explanation in other words is shown, but one that was dropped is a difference", () => {
  const noted = (note) => check(forged(({ board }) => (board.entries[0].intervalNote = note)));
  expect(noted("Few tasks.").ok).toBe(true);
  expect(describeVerification(noted("Few tasks.")).join()).toContain(
    '"Zoë", intervalNote: stated "Few tasks."',
  );
  expect(noted(null).ok).toBe(false);
});

test.each([
  ["", /not JSON/],
  ["rank,entry\n1,a", /not JSON/],
  [JSON.stringify(firstSnapshot()).slice(0, 500), /cut short/],
  [JSON.stringify(firstSnapshot().board), /a board, without the raw results/],
  [JSON.stringify(firstSnapshot()).replace('"low":', '"low":0.99,"low":'), /a key twice/],
  ["null", /does not say "format"/],
  [JSON.stringify({ ...firstSnapshot(), version: 2 }), /format 2.*Update Assay/],
  [`{"format":"assay-snapshot","version":1,"data":${"[".repeat(9999)}${"]".repeat(9999)}}`, /nested/],
  [gzipSync("{}").subarray(0, 12), /damaged gzip/],
])("what is no snapshot is refused (%#)", (text, message) => {
  expect(() => checkText(text)).toThrow(
    expect.objectContaining({ code: "invalid", message: expect.stringMatching(message) }),
  );
});
