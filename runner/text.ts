/** Text that PostgreSQL can store, cut to a length. */
export const storable = (text: string, maxChars = Infinity) =>
  text.slice(0, maxChars).replace(/[\0\p{Cs}]/gu, "\uFFFD");

/** JSON writes most control characters in six bytes, so a long text of them would not fit a message. */
export const sendable = (text: string, maxChars: number) =>
  storable(text, maxChars).replace(/(?![\t\n\f\r])\p{Cc}/gu, "\uFFFD");

export const oneLine = (text: string, maxChars: number) =>
  storable(text.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ").trim(), maxChars).trim();

/** No piece ends in half a character. An empty text is one empty piece. */
export function piecesOf(text: string, maxChars: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; pieces.length === 0 || start < text.length;) {
    let end = start + maxChars;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    pieces.push(text.slice(start, end));
    start = end;
  }
  return pieces;
}
