"use client";

import { useEffect, useRef, type ReactNode } from "react";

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
    // It is told at once, and again when the phone is turned or a typeface arrives.
    const observer = new ResizeObserver(() =>
      frame.scrollTo({ left: tab.offsetLeft - (frame.clientWidth - tab.clientWidth) / 2 }),
    );
    observer.observe(frame);
    observer.observe(tab);
    return () => observer.disconnect();
  }, [current]);

  return (
    <nav ref={strip} aria-label={label} className="tabs">
      {children}
    </nav>
  );
}
