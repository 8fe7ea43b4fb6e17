import { quote } from "../wording";
import type { Sheet } from "./sheet";

type Refusing = Pick<Sheet<[]>, "bad">;

/** Null for an empty cell. */
export function readDirection(sheet: Refusing, cell: string, line: number): "higher" | "lower" | null {
  if (cell === "") return null;
  if (/^(higher( is better)?|max|↑)$/i.test(cell)) return "higher";
  if (/^(lower( is better)?|min|↓)$/i.test(cell)) return "lower";
  throw sheet.bad(line, `the direction ${quote(cell)} must be higher or lower, whichever is better.`);
}

/** Null for an empty cell. */
export function readPrimary(sheet: Refusing, cell: string, line: number): boolean | null {
  if (cell === "") return null;
  if (/^(true|yes|y|x|1([.,]0+)?|primary)$/i.test(cell)) return true;
  if (/^(false|no|n|0([.,]0+)?|secondary)$/i.test(cell)) return false;
  throw sheet.bad(line, `primary must be true or false, not ${quote(cell)}.`);
}
