"use client";

import { useSearchParams } from "next/navigation";
import { useEffect, useRef } from "react";
import { Link } from "../ui/link";
import { FILTER_NAMES, ORDER_NAMES, pairsOf, SETTING_NAMES } from "./query";

interface Props {
  tabs: { slug: string; title: string; path: string }[];
  current: string;
}

export function BoardTabs({ tabs, current }: Props) {
  const query = new URLSearchParams(
    pairsOf(useSearchParams(), [...SETTING_NAMES, ...FILTER_NAMES, ...ORDER_NAMES]),
  );
  const strip = useRef<HTMLElement>(null);
  useEffect(() => {
    // On a phone the strip scrolls sideways, and the current tab may start out of sight.
    const tab = strip.current?.querySelector<HTMLElement>("[aria-current]");
    if (tab)
      strip.current?.scrollTo({ left: tab.offsetLeft - (strip.current.clientWidth - tab.clientWidth) / 2 });
  }, [current]);

  return (
    <nav ref={strip} aria-label="Views" className="tabs">
      {tabs.map(({ slug, title, path }) => (
        <Link
          key={slug}
          href={query.size > 0 ? `${path}?${query}` : path}
          scroll={false}
          aria-current={slug === current ? "page" : undefined}
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}
