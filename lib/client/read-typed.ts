import { Refusal } from "@/lib/contracts/errors";
import { NumberHabits, readNumber } from "@/lib/formats/table/numbers";

export { readBaselineTable } from "@/lib/formats/baseline-table";

/** A field's number, read as a table's cell is. Undefined for an empty field. */
export function readTypedNumber(typed: string, field: string): number | undefined {
  const text = typed.trim();
  if (text === "") return undefined;
  const reading = readNumber(text, () => new NumberHabits(null));
  const refuse = (problem: string) => new Refusal("invalid", `${field}: “${text}” ${problem}`);
  if ("problem" in reading) throw refuse(reading.problem.replace("the cell", "it"));
  const value = Number(reading.spelled);
  if (!Number.isFinite(value)) throw refuse("is too large.");
  return value;
}
