import type { Board } from "@/lib/contracts/api/boards";
import { notice, print, printDocument, printJson } from "../terminal/output";
import { plainJson } from "../terminal/plain";

export const OUTPUTS = {
  json: "the board as one JSON document",
  csv: "the board as CSV",
  latex: "the board as a LaTeX table",
  svg: "the board as an SVG figure",
};
export type OutputFormat = keyof typeof OUTPUTS;

/** Each writer is loaded only when it is asked for. */
export async function printBoard(board: Board, output: OutputFormat | undefined): Promise<void> {
  if (output !== undefined) await tellOfDisputes(board);
  switch (output) {
    case "json":
      return process.stdout.isTTY ? printJson(board) : printEntryByEntry(board);
    case "csv":
      return printDocument((await import("@/lib/exports/csv")).boardCsv(board));
    case "latex":
      return printDocument((await import("@/lib/exports/latex")).boardLatex(board));
    case "svg":
      return printDocument((await import("@/lib/exports/svg")).boardSvg(board));
    case undefined:
      return print((await import("./describe")).describeBoard(board, process.stdout.columns || Infinity));
  }
}

/** The terminal's table has them among its notes. A document goes into a file, where nobody may look for them. */
async function tellOfDisputes({ entries }: Board): Promise<void> {
  for (const { entry, claims } of entries) {
    for (const claim of claims.filter(({ differs }) => differs))
      notice((await import("./describe")).claimNote(entry, claim));
  }
}

/** A large board is tens of megabytes, so it is never held as one string. */
async function printEntryByEntry({ entries, ...rest }: Board): Promise<void> {
  await printDocument(`${plainJson(rest, 0).slice(0, -1)},"entries":[`);
  for (const [at, entry] of entries.entries())
    await printDocument(`${at > 0 ? "," : ""}\n${plainJson(entry, 0)}`);
  await printDocument("\n]}\n");
}
