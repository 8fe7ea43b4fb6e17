import { createRequire } from "node:module";
import { messageOf } from "@/lib/contracts/errors";
import { runProgram } from "../../sandboxes/program";

export const MAX_PDF_BYTES = 50 * 1024 * 1024;
const MAX_PAGES = 100;
const MAX_MEMORY_KB = 1024 * 1024;
const TIMEOUT_SEC = 120;

const EXTRACT = `
const [library, file, pages, chars] = process.argv.slice(1);
(async () => {
  const bytes = new Uint8Array(require("fs").readFileSync(file));
  const pdf = await require(library).getDocumentProxy(bytes, { isEvalSupported: false, verbosity: 0 });
  let text = "";
  for (let page = 1; page <= Math.min(pdf.numPages, pages) && text.length <= chars; page++) {
    const { items } = await (await pdf.getPage(page)).getTextContent();
    text += items.map(({ str = "", hasEOL }) => (hasEOL ? str + "\\n" : str)).join("") + "\\n";
  }
  process.stdout.write(text.slice(0, 2 * chars).normalize("NFKC").slice(0, 2 * chars));
})().catch(({ message }) => process.exit((console.error(message), 1)));
`;

const START = "require(process.argv[1]).getResolvedPDFJS()";
const LIMITED = `ulimit -d ${MAX_MEMORY_KB} 2>/dev/null; ulimit -c 0; exec "$@"`;

/**
 * A small PDF can unpack to any size, and a run of accents takes minutes to normalize, so all is done in a process
 * with limits of its own. Null if it cannot be read.
 */
export async function readPdf(file: string, maxChars: number, signal: AbortSignal): Promise<string | null> {
  const library = createRequire(import.meta.url).resolve("unpdf");
  const run = (script: string, ...args: string[]) =>
    runProgram("/bin/sh", ["-c", LIMITED, "sh", process.execPath, "-e", script, "--", library, ...args], {
      timeoutSec: TIMEOUT_SEC,
      signal,
    });
  try {
    return await run(EXTRACT, file, `${MAX_PAGES}`, `${maxChars}`);
  } catch {
    signal.throwIfAborted();
  }
  // The file is to blame only if the reader works without it.
  await run(START).catch((cause: unknown) => {
    throw new Error(`The reader of PDFs does not start: ${messageOf(cause)}`, { cause });
  });
  return null;
}
