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
    const tab = strip.current?.querySelector<HTMLElement>("[aria-current]");
    if (tab)
      strip.current?.scrollTo({ left: tab.offsetLeft - (strip.current.clientWidth - tab.clientWidth) / 2 });
  }, [current]);

  return (
    <nav ref={strip} aria-label={label} className="tabs">
      {children}
    </nav>
  );
}
