import type { LogPage } from "@/lib/contracts/api/runs";

type Chunk = LogPage["chunks"][number];

/** One reply, with the cursors on either side of it. */
interface Piece {
  earlier: number | null;
  next: number;
  chunks: Chunk[];
}

/** The stretch of a log that the browser holds. It is `detached` while it does not keep up with the log's end. */
export interface LogWindow {
  pieces: Piece[];
  state: "loading" | "following" | "detached" | "complete";
}

export const MAX_LOG_CHARS = 500_000;
const MAX_LOG_CHUNKS = 1500;

export const UNOPENED: LogWindow = { pieces: [], state: "loading" };

export const nextOf = ({ pieces }: LogWindow) => pieces.at(-1)?.next ?? 0;
export const earlierOf = ({ pieces }: LogWindow) => pieces[0]?.earlier ?? null;

function fullness(pieces: Piece[]): number {
  const chunks = pieces.flatMap((piece) => piece.chunks);
  const chars = chunks.reduce((sum, { text }) => sum + text.length, 0);
  return Math.max(chars / MAX_LOG_CHARS, chunks.length / MAX_LOG_CHUNKS);
}

/** Drops more than it must, so that it seldom has to. Two pieces stay: the new one and the one being read. */
function lastThatFit(pieces: Piece[]): Piece[] {
  if (fullness(pieces) <= 1) return pieces;
  let room = 0.7;
  const spent = pieces.findLastIndex((piece) => (room -= fullness([piece])) < 0);
  return pieces.slice(Math.min(spent + 1, Math.max(pieces.length - 2, 0)));
}

/**
 * A reply to any cursor but the window's own is dropped, so no order of replies can lose or double a line.
 * With `keepTop`, the reader has scrolled up, and the window stops following rather than drop what they read.
 */
export function withLater(window: LogWindow, after: number, page: LogPage, keepTop = false): LogWindow {
  if (after !== nextOf(window)) return window;
  const { chunks, next, more, complete } = page;
  const state = complete ? "complete" : more && window.state === "detached" ? "detached" : "following";
  if (chunks.length === 0) return state === window.state ? window : { ...window, state };
  const all = [...window.pieces, { chunks, next, earlier: after > 0 ? after + 1 : page.earlier }];
  const pieces = lastThatFit(all);
  return keepTop && pieces.length < all.length ? { ...window, state: "detached" } : { pieces, state };
}

export function withEarlier(
  window: LogWindow,
  before: number,
  { chunks, next, earlier }: LogPage,
): LogWindow {
  if (before !== earlierOf(window)) return window;
  const all = [{ chunks, next, earlier }, ...window.pieces];
  const pieces = lastThatFit(all.toReversed()).toReversed();
  return { pieces, state: pieces.length < all.length ? "detached" : window.state };
}

/** What one source wrote with no other in between. Its parts keep their keys as the window moves. */
export interface LogPassage extends Omit<Chunk, "text"> {
  parts: { key: string; text: string }[];
}

/** A chunk can end inside a line, or an escape sequence, so the rest of the line joins the part where it began. */
export function passagesOf({ pieces }: LogWindow): LogPassage[] {
  const passages: LogPassage[] = [];
  let unfinished: LogPassage["parts"][number] | undefined;
  for (const { next, chunks } of pieces) {
    for (const [index, { attempt, source, text }] of chunks.entries()) {
      let passage = passages.at(-1);
      if (passage?.attempt !== attempt || passage.source !== source) {
        passages.push((passage = { attempt, source, parts: [] }));
        unfinished = undefined;
      }
      const joins = unfinished ? text.indexOf("\n") + 1 || text.length : 0;
      if (unfinished) unfinished.text += text.slice(0, joins);
      const part = { key: `${next}:${index}`, text: text.slice(joins) };
      passage.parts.push(part);
      if (text.endsWith("\n")) unfinished = undefined;
      else if (part.text !== "") unfinished = part;
    }
  }
  return passages;
}
