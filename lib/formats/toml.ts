import { parse, TomlError } from "smol-toml";
import { Refusal } from "@/lib/contracts/errors";
import { isFields } from "./json";
import { decodeText } from "./text";
import { formatBytes, printable } from "./wording";

export const MAX_TOML_BYTES = 1024 * 1024;
const MAX_NESTING = 32;
/** The patterns that look for a likely slip are slow on a very long line. */
const MAX_ADVISED_CHARS = 2000;

export function readToml(bytes: Uint8Array, fileName: string): unknown {
  return readTomlTable(bytes, fileName).table;
}

export function readTomlTable(
  bytes: Uint8Array,
  fileName: string,
  maxBytes = MAX_TOML_BYTES,
): { table: Record<string, unknown>; notices: string[] } {
  if (bytes.length > maxBytes) {
    throw new Refusal(
      "too-large",
      `${fileName} is larger than ${formatBytes(maxBytes)}. Keep long text and data in files of their own.`,
    );
  }
  const { text, notice } = decodeText(bytes, fileName);
  const table = parseOrExplain(text, fileName);
  if (nestsDeeperThan(table, MAX_NESTING)) {
    throw new Refusal("invalid", `${fileName} nests more than ${MAX_NESTING} levels deep. Flatten it.`);
  }
  return { table, notices: notice ? [notice] : [] };
}

function parseOrExplain(text: string, fileName: string): Record<string, unknown> {
  try {
    return parse(text, { maxDepth: MAX_NESTING, unsafeKeyBehaviour: "throw" });
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const line = text.split("\n")[cause.line - 1] ?? "";
    const reason = cause.message.split("\n", 1).join("").replace("Invalid TOML document: ", "");
    const advice = adviseOn(text, line.slice(0, MAX_ADVISED_CHARS)) ?? `This is not valid TOML: ${reason}.`;
    const shown = line.trim() === "" ? "" : ` The line is: ${printable(line.trim())}`;
    throw new Refusal("invalid", `${fileName}, line ${cause.line}: ${advice}${shown}`, { cause });
  }
}

/** The parser names what it expected; these name what the person did. */
function adviseOn(text: string, line: string): string | null {
  if (text.startsWith("{\\rtf")) return "This is rich text (RTF). Save it as plain text.";
  if (/^\s*\{/.test(text))
    return 'This looks like JSON. TOML has no outer braces, and lines like key = "value".';
  if (line.startsWith("```")) return "This is a Markdown code fence. Remove it.";

  const unquoted = line.replace(/"(?:[^"\\]|\\.)*"|'[^']*'|#.*/g, '""');
  if (/[“”„‘’«»]/.test(unquoted)) {
    return 'It has curly quotes, as a word processor makes them. Retype them as straight quotes (").';
  }
  const invisible = /(?![ \t])[\p{Z}\p{Cf}\p{Cc}]/u.exec(unquoted)?.[0].codePointAt(0);
  if (invisible !== undefined) {
    const code = invisible.toString(16).toUpperCase().padStart(4, "0");
    return `It has an invisible character (U+${code}), which often comes with pasted text. Retype the line.`;
  }
  if (/^\s*[\w-]+\s*:/.test(line)) return 'TOML uses = and not a colon, as in key = "value".';
  if (/^[^=]*=\s*"/.test(line) && /\\(?![btnfr"]|u[\da-fA-F]{4}|$)/.test(line.replaceAll("\\\\", ""))) {
    return "A backslash inside double quotes starts an escape. Double it, or use single quotes.";
  }
  if (/=\s*(True|False|TRUE|FALSE)\s*$/.test(unquoted)) return "Write true and false in lower case.";
  if (/=\s*-?\d+,\d/.test(unquoted)) return "Write numbers with a decimal point and no commas.";
  if (/^[^=]*=\s*(?!true\b|false\b)[\p{L}./]/u.test(unquoted)) {
    return 'Text needs quotes around it, as in key = "value".';
  }
  return null;
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1));
}

/** TOML has no null: such a key is left out. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isFields(value)) return value;
  const given = Object.entries(value).filter(([, inner]) => inner !== null && inner !== undefined);
  return Object.fromEntries(given.map(([key, inner]) => [key, withoutNulls(inner)]));
}
