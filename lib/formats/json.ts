import { Refusal } from "@/lib/contracts/errors";
import { formatCount } from "./wording";

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const numberOf = (value: unknown) =>
  typeof value === "number" && Number.isFinite(value) ? value : null;

/** A name or an id, which these files write as text or as a number. Texts that look the same are the same. */
export function nameOf(value: unknown): string | null {
  if (typeof value === "number") return String(value);
  return typeof value === "string" ? value.replaceAll("\u00a0", " ").trim().normalize() || null : null;
}

/** JSON as Python writes it: a bare NaN or Infinity reads as null. Give `line` for one line of a longer file. */
export function parseJson(text: string, fileName: string, line?: number): unknown {
  try {
    return JSON.parse(text);
  } catch {
    try {
      return JSON.parse(withoutBareWords(text));
    } catch {
      // The parser's own message quotes the text, which may hold a key.
      const place = line === undefined ? fileName : `${fileName}, line ${formatCount(line)},`;
      if (line === undefined && /^\s*[^\s{[]/.test(text))
        throw new Refusal("invalid", `${fileName} is not JSON. Check that it is the right file.`);
      const last = text.trimEnd().slice(-1);
      const fault = last === "" ? "is empty" : /[}\]]/.test(last) ? "is damaged" : "is cut short or damaged";
      throw new Refusal(
        "invalid",
        `${place} ${fault}: it is not valid JSON. Copy it again, once the program that writes it has finished.`,
      );
    }
  }
}

// One regular expression for a whole string would overflow its stack on a long transcript.
function withoutBareWords(text: string): string {
  const token = /\\[^]|"|NaN|-?Infinity/g;
  const pieces: string[] = [];
  let copied = 0;
  let inString = false;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    if (found[0] === '"') inString = !inString;
    else if (!inString && !found[0].startsWith("\\")) {
      pieces.push(text.slice(copied, found.index));
      copied = token.lastIndex;
    }
  }
  return [...pieces, text.slice(copied)].join("null");
}
