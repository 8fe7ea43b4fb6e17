import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";

const MAX_OPENINGS = 200;
const MAX_ISSUES = 5;

interface Found {
  source: string;
  value: unknown;
  end: number;
}

function objectAt(text: string, start: number): Found | null {
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === "\\") at++;
    } else if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) {
      const source = text.slice(start, at + 1);
      try {
        return { source, value: JSON.parse(source), end: at + 1 };
      } catch {
        return null;
      }
    }
  }
  return null;
}

function objectsIn(text: string): Found[] {
  const found: Found[] = [];
  const opening = /\{\s*["}]/g;
  for (let tries = 0, match; tries < MAX_OPENINGS && (match = opening.exec(text)); tries++) {
    const object = objectAt(text, match.index);
    if (!object) continue;
    found.push(object);
    opening.lastIndex = object.end;
  }
  return found;
}

const squeezed = (text: string) => text.replace(/[\s\\]+/g, "");

/**
 * The one object that ends a reply. One that also stands in `untrusted` is a quotation, and not the model's own word.
 * What it throws is worded for the model.
 */
export function readLastObject<Value>(
  reply: string,
  schema: z.ZodType<Value>,
  { untrusted = [] }: { untrusted?: readonly string[] } = {},
): Value {
  const text = reply.replace(/^\s*<think>[^]*?<\/think>/, "");
  const objects = objectsIn(text);
  const last = objects.pop();
  if (!last || /[^\s`]/.test(text.slice(last.end)))
    throw new Error("It must end with one valid JSON object, with nothing after it.");

  const parsed = schema.safeParse(last.value);
  if (!parsed.success) {
    const issues = parsed.error.issues.slice(0, MAX_ISSUES);
    throw new Error(
      issues.map(({ path, message }) => `${path.join(".") || "The object"}: ${message}.`).join(" "),
    );
  }

  const material = untrusted.map(squeezed);
  const isQuoted = ({ source, value }: Found) =>
    [source, JSON.stringify(value)].map(squeezed).some((form) => material.some((one) => one.includes(form)));
  if (isQuoted(last))
    throw new Error("Its object is copied from the material. Give your own, in your own words.");
  const rivals = objects.filter((object) => {
    const other = schema.safeParse(object.value);
    return other.success && !isDeepStrictEqual(other.data, parsed.data) && !isQuoted(object);
  });
  if (rivals.length > 0) throw new Error("It holds several answers that differ. Give one.");
  return parsed.data;
}
