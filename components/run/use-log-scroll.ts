import { useLayoutEffect, useRef } from "react";

const NEAR_END_PX = 24;

/** Keeps a log's frame at its end, or, once the reader has left the end, on the line that they are reading. */
export function useLogScroll(content: unknown, startsAtEnd: boolean) {
  const frame = useRef<HTMLDivElement>(null);
  const atEnd = useRef(startsAtEnd);
  const anchor = useRef<{ at: string | undefined; top: number }>(null);

  const parts = () => [...(frame.current?.querySelectorAll<HTMLElement>("[data-at]") ?? [])];
  const topOf = (part: HTMLElement) =>
    part.getBoundingClientRect().top - frame.current!.getBoundingClientRect().top;

  useLayoutEffect(() => {
    const held = anchor.current;
    anchor.current = null;
    const part = held && parts().find(({ dataset }) => dataset.at === held.at);
    if (part) frame.current?.scrollBy({ top: topOf(part) - held.top });
    else if (atEnd.current) frame.current?.scrollTo({ top: frame.current.scrollHeight });
  }, [content]);

  return {
    frame,
    isAtEnd: () => atEnd.current,
    onScroll: () => {
      const { scrollHeight, scrollTop, clientHeight } = frame.current!;
      atEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    },
    /** Call it just before the content changes. */
    holdPlace: () => {
      const part = parts().find((part) => topOf(part) + part.offsetHeight > 0);
      anchor.current = part ? { at: part.dataset.at, top: topOf(part) } : null;
      atEnd.current = false;
    },
  };
}
