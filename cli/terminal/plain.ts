/* eslint-disable no-control-regex -- finding control codes is this file's job */
const ESCAPE_SEQUENCES = new RegExp(
  [
    /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/,
    /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x80-\x9f]*(?:\x07|\x1b\\|\x9c)/,
    /\x1b[ -/]*[0-~]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

// Control characters but for tab and newline, and the marks that break a line or reorder it.
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Someone else's text as one line that cannot move the cursor, set a title or write to the clipboard. */
export const plain = (text: string) =>
  text.replace(ESCAPE_SEQUENCES, "").replace(CONTROLS, "").replaceAll("\n", " ");

/** JSON allows some control characters to stand bare. Escaped, they mean the same and are harmless. */
export function plainJson(value: unknown, indent = 2): string {
  const json = JSON.stringify(value, null, indent);
  // This is several times as quick as the search, which counts in a board of many megabytes.
  if (Buffer.byteLength(json) === json.length && !json.includes("\x7f")) return json;
  return json.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
