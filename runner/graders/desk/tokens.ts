const PIECES = /(?:[a-z]{1,7}|[A-Z][a-z]{0,4})(?: (?=[A-Za-z]))?| {1,4}|[^]/gu;

const tokensOf = (piece: string) => (piece.charCodeAt(0) < 128 ? 1 : Buffer.byteLength(piece));

/** An estimate that errs high: each digit and sign is a token, as it is for many open models. */
export function countTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) tokens += tokensOf(piece);
  return tokens;
}

/** No piece is longer, so this many characters for each token are all that need to be looked at. */
const LONGEST_PIECE = 8;
const MARK_TOKENS = 24;

function lengthWithin(pieces: string[], tokens: number): number {
  let length = 0;
  for (const piece of pieces) {
    if ((tokens -= tokensOf(piece)) < 0) break;
    length += piece.length;
  }
  return length;
}

const piecesOf = (text: string) => text.match(PIECES) ?? [];

const startOf = (text: string, tokens: number) =>
  text.slice(0, lengthWithin(piecesOf(text.slice(0, (tokens + 1) * LONGEST_PIECE)), tokens));

const endOf = (text: string, tokens: number) =>
  text.slice(
    text.length - lengthWithin(piecesOf(text.slice(-(tokens + 1) * LONGEST_PIECE)).reverse(), tokens),
  );

/** The text, or as much of it as `countTokens` puts within `tokens`, with a mark where the rest stood. */
export function fitTokens(text: string, tokens: number, keep: "start" | "end" | "ends" = "ends"): string {
  if (text.length <= tokens * LONGEST_PIECE && countTokens(text) <= tokens) return text;
  const room = Math.floor(tokens) - MARK_TOKENS;
  if (room < 0) return "";
  const first = { start: room, end: 0, ends: Math.ceil(room / 2) }[keep];
  const [start, end] = [startOf(text, first), endOf(text, room - first)];
  return `${start}\n[${text.length - start.length - end.length} characters left out]\n${end}`;
}
