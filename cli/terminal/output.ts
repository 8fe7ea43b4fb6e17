import colors from "picocolors";
import { plain, plainJson } from "./plain";

function write(stream: NodeJS.WriteStream, text: string): Promise<void> {
  return new Promise((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
}

/** Resolves once the lines are written, so that a slow reader holds the command back and a closed pipe ends it. */
export async function print(lines: string[]): Promise<void> {
  if (lines.length > 0) await write(process.stdout, `${lines.map(plain).join("\n")}\n`);
}

/** For a document whose writer has already made others' text harmless. */
export const printDocument = (text: string) => write(process.stdout, text);

export const printJson = (value: unknown) => printDocument(`${plainJson(value)}\n`);

export const printResult = (json: boolean | undefined, value: unknown, lines: string[]) =>
  json ? printJson(value) : print(lines);

function tell(line: string): void {
  // On a terminal, a progress bar may be standing on this line.
  process.stderr.write(`${isInteractive() ? "\r\x1b[K" : ""}${line}\n`);
}

export const notice = (text: string) => tell(plain(text));

export const complain = (text: string) =>
  tell(`${isInteractive() ? colors.red("assay:") : "assay:"} ${plain(text)}`);

export const isInteractive = () => process.stderr.isTTY === true;

/** A failed result reaches whoever called `print`. A failed notice is no reason to stop. */
export function ignoreStreamErrors(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
}

export async function flushOutput(): Promise<void> {
  await Promise.allSettled([write(process.stdout, ""), write(process.stderr, "")]);
}
