import type { Diagnosis } from "@/lib/contracts/doctor";

const NAMES_WIDTH = 16;
const INDENT = " ".repeat("problem  ".length + NAMES_WIDTH);

export const describeDiagnoses = (diagnoses: Diagnosis[]) =>
  diagnoses.flatMap(({ check, level, message, fix }) => {
    const [first, ...rest] = [...message.split("\n"), ...(fix ? [fix] : [])];
    return [`${level.padEnd(9)}${check.padEnd(NAMES_WIDTH)}${first}`, ...rest.map((line) => INDENT + line)];
  });
