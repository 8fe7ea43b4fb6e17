import { availableParallelism, cpus } from "node:os";

/** For a title: a time means little without it. */
export const MACHINE = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;

export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((name, column) =>
    Math.max(name.length, ...rows.map((row) => row[column]!.length)),
  );
  const line = (cells: string[]) => `| ${cells.map((cell, i) => cell.padEnd(widths[i]!)).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  console.log(`${title}\n\n${[header, rule, ...rows].map(line).join("\n")}\n`);
}
