import { expect, test } from "vitest";
import { readTaskManifest } from "@/lib/formats/task-manifest";
import { NEW_METRIC, NEW_SUBTASK } from "./metrics-form";
import { differing, formOf, readDetails } from "./task-form";

const FULL = `[metadata.assay]
title = "Forecasting"
summary = "Two\\nlines."
category = "Series"
license = "MIT"
held_out = true
protected = ["data/**", "a b.csv"]
tolerance = 0
grading_tolerance = 0.1
visible = ["tests/inputs.csv"]
paper = { title = "A paper", url = "https://example.org/p", date = "2024-02-29" }
baseline = { label = "Naive", command = "sh run.sh" }
reference = { kind = "timed-attempts", label = "People", source = "Table 2", n = 1200, hours = 1.125 }
data = [{ label = "Series", license = "CC0-1.0" }]

[[metadata.assay.subtasks]]
slug = "monthly"
primary = true
metrics = [
  { slug = "mae", key = "m", direction = "lower", baseline = 1.234, reference = 1e-7, cap = 2, tolerance = 0, plausible = { min = 0 } },
  { slug = "bias", baseline = -0.5, reference = 0, scored = false },
  { slug = "both", mean_of = ["mae", "bias"] },
]`;
const specOf = (toml) => readTaskManifest(new TextEncoder().encode(toml), "task");
const withMetric = (fields) => ({
  subtasks: [
    { ...NEW_SUBTASK, title: "Rare words", metrics: [{ ...NEW_METRIC, title: "F1 score", ...fields }] },
  ],
});

test("a form that is not touched gives back every detail as it was", () => {
  const spec = specOf(FULL);
  const details = readDetails(formOf(spec));
  expect(Object.keys(details)).toHaveLength(14);
  expect(details).toEqual(Object.fromEntries(Object.keys(details).map((key) => [key, spec[key]])));
});

test("empty fields remove what they stood for", () => {
  expect(readDetails(formOf(specOf('version = "1.0"')))).toMatchObject({
    ...{ summary: null, paper: null, license: null, tolerance: null },
    ...{ baseline: null, reference: null, protected: [], data: [] },
  });
});

test("only what differs from the saved task is sent", () => {
  const saved = formOf(specOf(FULL));
  expect(readDetails(differing({ ...structuredClone(saved), license: " BSD " }, saved))).toEqual({
    license: "BSD",
  });
});

test("a new metric takes its slug and key from its names, and numbers are read as people type them", () => {
  const [subtask] = readDetails(withMetric({ baseline: " −0,5 ", reference: "1 200.5" })).subtasks;
  expect(subtask).toMatchObject({
    slug: "rare-words",
    metrics: [{ slug: "f1-score", key: "rare-words.f1-score", baseline: -0.5, reference: 1200.5 }],
  });
});

test.each([
  [withMetric({ baseline: "61%" }), "Rare words, F1 score, baseline: “61%” is a percentage"],
  [withMetric({ reference: "1,234" }), "Rare words, F1 score, reference: “1,234” could mean 1.234 or 1234"],
  [withMetric({ reference: "1e999" }), "is too large"],
  [withMetric({ min: "2", max: "1" }), "Rare words, F1 score, plausible values: its min must not be above"],
  [withMetric({ title: "" }), "Rare words, Metric 1, slug: must be"],
  [{ paper: { title: "", url: "", date: "2024-01-01" } }, "Source paper, title: must not be empty."],
  [
    { data: [{ label: "A", source: "", url: "ftp://a", license: "MIT" }] },
    "Data set, no. 1, address: must be",
  ],
  [
    { reference: { kind: "published-result", label: "", source: "", url: "", n: "", hours: "" } },
    "Reference, name: must not be empty",
  ],
  [{ tolerance: "5" }, "Tolerance: must be a share from 0 to 1"],
])("a refusal names the field as the page does: %#", (change, message) => {
  expect(() => readDetails(change)).toThrow(message);
});
