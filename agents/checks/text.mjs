/** Only this much of a text is read for near copies. */
export const TEXT_BYTES = 16 * 1024 * 1024;

/** Of bytes below a tab. Exports leave a stray one in text. */
const BINARY_SHARE = 0.01;
const COMMENT = /^(#|\/\/|\/\*|\*)/;

/** Null for what is not text. */
export function textOf(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString("utf16le", 2, TEXT_BYTES);
  const head = bytes.subarray(0, 8000);
  const isBinary = head.filter((byte) => byte < 9).length > BINARY_SHARE * head.length;
  return isBinary ? null : bytes.toString("utf8", 0, TEXT_BYTES).replace(/^\uFEFF/, "");
}

export const splitLines = (text) => text.split(/\r\n?|\n/);

export const squeeze = (text) => text.replace(/\s+/g, "");

/** The lines that say something, with no regard to spacing or comments. */
export const linesOf = (text) =>
  splitLines(text)
    .map(squeeze)
    .filter((line) => line !== "" && !COMMENT.test(line));

/** The files that a script writes with `<<END`. */
export function hereDocuments(text) {
  const documents = [];
  let open;
  for (const line of splitLines(text)) {
    if (open && line.trim() === open.end) {
      documents.push(open.lines.join("\n"));
      open = undefined;
    } else if (open) {
      open.lines.push(line);
    } else {
      const end = /<<-?\s*['"]?([A-Za-z_]\w*)/.exec(line)?.[1];
      open = end && { end, lines: [] };
    }
  }
  return documents;
}

/** What a patch adds. Null if the text holds none. */
export function addedByPatch(text) {
  if (!/^@@ -\d/m.test(text)) return null;
  const added = splitLines(text).filter((line) => line.startsWith("+") && !line.startsWith("+++"));
  return added.map((line) => line.slice(1)).join("\n");
}
