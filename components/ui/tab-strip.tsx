"use client";

import { useEffect, useRef, type MouseEvent, type ReactNode } from "react";

/** The strip in which a tab has just been chosen. Each tab's page draws a new strip, which would lose the keyboard's place. */
let chosenIn: string | null = null;

/** On a phone it scrolls sideways, and brings the tab that is `current` into sight. */
export function TabStrip({
  label,
  current,
  children,
}: {
  label: string;
  current: string;
  children: ReactNode;
}) {
  const strip = useRef<HTMLElement>(null);
  useEffect(() => {
    const frame = strip.current;
    const tab = frame?.querySelector<HTMLElement>("[aria-current]");
    if (!frame || !tab) return;
    if (chosenIn === label) tab.focus({ preventScroll: true });
    chosenIn = null;
    // It is told at once, and again when the phone is turned or a typeface arrives.
    const observer = new ResizeObserver(() =>
      frame.scrollTo({ left: tab.offsetLeft - (frame.clientWidth - tab.clientWidth) / 2 }),
    );
    observer.observe(frame);
    observer.observe(tab);
    return () => observer.disconnect();
  }, [label, current]);

  function noteChoice({ target, metaKey, ctrlKey, shiftKey }: MouseEvent) {
    const leaves = target instanceof Element && target.closest("a:not([aria-current])");
    if (leaves && !metaKey && !ctrlKey && !shiftKey) chosenIn = label;
  }

  return (
    <nav ref={strip} aria-label={label} className="tabs" onClick={noteChoice}>
      {children}
    </nav>
  );
}
