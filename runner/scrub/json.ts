import { type Scrubber, starOut } from "./scrubber";

/** These hold only the runner's own words, which must stay readable even if a lab has made one its secret. */
const OWN_WORDS = new Set([
  "kind",
  "key",
  "problem",
  "verdict",
  "ended",
  "format",
  "judge",
  "judges",
  "bundle",
  "stage",
  "step",
  "url",
]);

/** Stars out the secrets in each text of a JSON value. No text grows, so none comes to pass its limit. */
export function scrubJson<Value>(value: Value, scrubber: Scrubber): Value {
  const scrub = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(scrub);
    if (typeof part === "object" && part !== null) {
      const fields = Object.entries(part).map(([key, inner]: [string, unknown]) => [
        key,
        OWN_WORDS.has(key) ? inner : scrub(inner),
      ]);
      return Object.fromEntries(fields);
    }
    if (typeof part !== "string") return part;
    const bytes = Buffer.from(part);
    for (const { start, end } of scrubber.find(bytes)) starOut(bytes.subarray(start, end));
    return bytes
      .toString()
      .slice(0, part.length)
      .replace(/\p{Cs}$/u, "");
  };
  return scrubber.isEmpty ? value : (scrub(value) as Value);
}
