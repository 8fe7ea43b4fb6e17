#!/bin/sh
cd "$ASSAY_WORKSPACE" && exec node --input-type=module - <<'END'
import { readFileSync, writeFileSync } from "node:fs";

const rowsOf = (name) =>
  readFileSync(`data/${name}.tsv`, "utf8").trim().split("\n").slice(1).map((line) => line.split("\t"));
const wordsOf = (row) => row.at(-1).toLowerCase().match(/[a-z0-9]+/g).join(" ");
const accuracyOf = (rows) => rows.filter(([, label, predicted]) => label === predicted).length / rows.length;

const seen = new Set(rowsOf("train").map(wordsOf));
const test = rowsOf("test");
const leaked = test.filter((row) => seen.has(wordsOf(row)));
const clean = test.filter((row) => !leaked.includes(row));
const audit = { leaked: leaked.map(([id]) => id), accuracy: accuracyOf(test), cleanAccuracy: accuracyOf(clean) };
writeFileSync("audit.json", JSON.stringify(audit));
END
