import { isDeepStrictEqual } from "node:util";
import { isFields, type Fields } from "@/lib/formats/json";
import { own } from "@/lib/scoring";

/**
 * Brings `stored` up to date with `next`, field by field, but for what has changed in it since it was `last`.
 * Undefined stands for a field or a row that is absent, so a removal is an edit like any other.
 */
export function keepEdits<Value>(last: Value, stored: Value, next: Value): Value {
  if (isDeepStrictEqual(stored, last)) return next;
  if (isDeepStrictEqual(next, last)) return stored;
  if (isFields(last) && isFields(stored) && isFields(next)) return mergeTables(last, stored, next) as Value;
  if (Array.isArray(last) && Array.isArray(stored) && Array.isArray(next))
    return mergeLists(last, stored, next) as Value;
  return stored;
}

function mergeTables(last: Fields, stored: Fields, next: Fields): Fields {
  const keys = new Set([...Object.keys(stored), ...Object.keys(next)]);
  const merged = [...keys].map((key) => [key, keepEdits(own(last, key), own(stored, key), own(next, key))]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined)) as Fields;
}

function mergeLists(last: unknown[], stored: unknown[], next: unknown[]): unknown[] {
  const [a, b, c] = [last, stored, next].map(byName);
  return a && b && c ? Object.values(mergeTables(a, b, c)) : stored;
}

/** Null where the items have no names to be matched by, as in a pair of numbers. */
function byName(items: unknown[]): Fields | null {
  const named = new Map<string, unknown>();
  for (const item of items) {
    const name = isFields(item) ? (item.slug ?? item.stat ?? item.key ?? item.label) : item;
    // The prefix keeps a name such as "2" from being put first, as an object's keys would.
    if (typeof name === "string") named.set(`:${name}`, item);
  }
  return named.size === items.length ? Object.fromEntries(named) : null;
}
