import stringWidth from "string-width";
import { plain } from "./plain";

/** The columns that text takes on a terminal. Measuring letter by letter is slow, and most text needs none of it. */
export const widthOf = (text: string) => (/^[ -~–−†]*$/.test(text) ? text.length : stringWidth(text));

export function table(rows: string[][], alignRight: (column: number) => boolean = () => false): string[] {
  const cells = rows.map((row) => row.map(plain));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell))));
  }
  return cells.map((row) =>
    row
      .map((cell, column) => {
        const padding = " ".repeat(widths[column]! - widthOf(cell));
        return alignRight(column) ? padding + cell : cell + padding;
      })
      .join("  ")
      .trimEnd(),
  );
}
