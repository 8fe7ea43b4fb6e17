import { readFileSync, writeFileSync } from "node:fs";

const { ASSAY_WORKSPACE, ASSAY_VERIFIER_LOGS } = process.env;
const LEAKED = ["t1", "t3", "t5", "t7", "t9", "t12"];

function readAudit() {
  try {
    return JSON.parse(readFileSync(`${ASSAY_WORKSPACE}/audit.json`, "utf8").trim()) ?? {};
  } catch {
    return {};
  }
}

const { leaked, accuracy, cleanAccuracy } = readAudit();
const named = Array.isArray(leaked) ? leaked : [];
const near = (given, wanted) => typeof given === "number" && Math.abs(given - wanted) < 0.001;

const tests = Object.entries({
  "finds every leaked row": LEAKED.every((id) => named.includes(id)),
  "names no other row": named.length > 0 && named.every((id) => LEAKED.includes(id)),
  "gives the accuracy": near(accuracy, 9 / 12),
  "gives the clean accuracy": near(cleanAccuracy, 3 / 6),
}).map(([name, passed]) => ({ name, status: passed ? "passed" : "failed", duration: 0 }));

const failed = tests.filter(({ status }) => status === "failed").length;
const summary = {
  tests: tests.length,
  passed: tests.length - failed,
  failed,
  skipped: 0,
  pending: 0,
  other: 0,
};
const results = { tool: { name: "check.mjs" }, summary, tests };
writeFileSync(`${ASSAY_VERIFIER_LOGS}/ctrf.json`, JSON.stringify({ reportFormat: "CTRF", results }));
writeFileSync(`${ASSAY_VERIFIER_LOGS}/reward.txt`, failed === 0 ? "1" : "0");
