import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { type LeafFinding, leafFindingSchema } from "@/lib/contracts/graders/rubric";

/** The findings for one tree, a line each. It is only added to, so an interruption can tear at most its last line. */
export function openJournal(file: string) {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const findings = new Map<string, LeafFinding>();
  for (const line of text.split("\n")) {
    const finding = parse(line);
    if (finding) findings.set(finding.key, finding);
  }
  if (text !== "" && !text.endsWith("\n")) appendFileSync(file, "\n");
  return {
    findings,
    add(finding: LeafFinding): void {
      appendFileSync(file, `${JSON.stringify(finding)}\n`);
      findings.set(finding.key, finding);
    },
  };
}

function parse(line: string): LeafFinding | null {
  try {
    return leafFindingSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
