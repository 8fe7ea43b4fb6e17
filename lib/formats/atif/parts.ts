import { MAX_LABEL_CHARS, type Part } from "@/lib/contracts/atif";
import { isFields } from "../json";

const MAX_ARGUMENTS = 20;

/** Each argument is a text of its own, with no quotes or escapes, so that it is read and found as it was meant. */
export function callParts(id: string, tool: string, given: unknown): Part[] {
  const call: Part = { kind: "call", call: id, text: tool };
  const value = typeof given === "string" ? asObject(given) : (given ?? {});
  const entries = isFields(value) ? Object.entries(value) : null;
  if (!entries || entries.length > MAX_ARGUMENTS || entries.some(([name]) => name.length > MAX_LABEL_CHARS))
    return [call, { kind: "argument", ...written(value) }];
  return [call, ...entries.map(([name, value]): Part => ({ kind: "argument", name, ...written(value) }))];
}

export const written = (value: unknown) =>
  typeof value === "string" ? { text: value } : { text: JSON.stringify(value), json: true };

/** A JSON text that was cut to fit stays a text. */
export function partValue({ text, json }: Part): unknown {
  try {
    return json ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function asObject(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    // What is nested too deeply to be written again stays a text.
    return isFields(value) && JSON.stringify(value) ? value : text;
  } catch {
    return text;
  }
}

/** A tool's arguments, and the blocks of code by which an agent with no tools acts. Its prose is no command. */
export function commandsIn({ kind, text, json }: Part): string[] {
  if (kind === "message") return text.split("```").filter((_, at) => at % 2 === 1);
  if (kind !== "argument") return [];
  if (!json) return [text];
  const strings: string[] = [];
  try {
    JSON.parse(text, (_key, value: unknown) => void (typeof value === "string" && strings.push(value)));
  } catch {
    return [text];
  }
  return [strings.join(" ")];
}
