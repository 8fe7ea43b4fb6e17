import fc from "fast-check";
import { expect, test } from "vitest";
import { plainText } from "./log-text";
import { earlierOf, MAX_LOG_CHARS, nextOf, passagesOf, UNOPENED, withEarlier, withLater } from "./log-window";

const chunk = (text, source = "agent", attempt = 1) => ({ attempt, source, text });
const page = (next, chunks, rest = {}) => ({
  chunks,
  next,
  earlier: null,
  more: false,
  complete: false,
  ...rest,
});
const shown = (log) => passagesOf(log).map(({ parts }) => parts.map(({ text }) => plainText(text)).join("|"));

test("a line or a colour code that is split between replies is put together", () => {
  const pages = ["a\nb\x1b[3", "1m", "c\x1b[0m\nd\n"].map((text, n) => page(n + 1, [chunk(text)]));
  expect(shown(pages.reduce((log, each, after) => withLater(log, after, each), UNOPENED))).toEqual([
    "a\nbc\n||d\n",
  ]);
});

test("another source or attempt begins a passage", () => {
  const chunks = [chunk("a"), chunk("b", "grader"), chunk("c", "grader", 2)];
  expect(shown(withLater(UNOPENED, 0, page(3, chunks)))).toEqual(["a", "b", "c"]);
});

test("however replies are repeated or delayed, the window is an unbroken stretch of the log, and stays small", () => {
  const LAST = 30;
  const numbered = (id) => [chunk(`${id}\n`.padStart(MAX_LOG_CHARS / 5))];
  const steps = fc.array(fc.record({ back: fc.boolean(), age: fc.nat(3) }), { maxLength: 60, size: "max" });
  fc.assert(
    fc.property(steps, (steps) => {
      const history = [withLater(UNOPENED, 0, page(15, numbered(15), { earlier: 15 }))];
      for (const { back, age } of steps) {
        const asked = history.at(-1 - age) ?? history[0];
        const [before, after] = [earlierOf(asked), nextOf(asked)];
        if (back ? before === null : after === LAST) continue;
        const log = back
          ? withEarlier(
              history.at(-1),
              before,
              page(before - 1, numbered(before - 1), { earlier: before > 2 ? before - 1 : null }),
            )
          : withLater(history.at(-1), after, page(after + 1, numbered(after + 1)));
        const ids = log.pieces.map(({ next }) => next);
        expect(ids).toEqual(ids.map((_, index) => ids[0] + index));
        expect(ids.length).toBeLessThanOrEqual(5);
        history.push(log);
      }
    }),
    { seed: 1 },
  );
});

test("a full window stops following rather than drop the lines that are being read", () => {
  const big = (next) => page(next, [chunk("x".repeat(MAX_LOG_CHARS / 2))]);
  const full = withLater(withLater(UNOPENED, 0, big(1)), 1, big(2));
  expect(withLater(full, 2, big(3), true)).toEqual({ ...full, state: "detached" });
  const followed = withLater(full, 2, big(3));
  expect([followed.state, earlierOf(followed), nextOf(followed)]).toEqual(["following", 2, 3]);
});
