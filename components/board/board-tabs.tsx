"use client";

import { useSearchParams } from "next/navigation";
import { Link } from "../ui/link";
import { TabStrip } from "../ui/tab-strip";
import { FILTER_NAMES, ORDER_NAMES, pairsOf, SETTING_NAMES } from "./query";

interface Props {
  tabs: { slug: string; title: string; path: string }[];
  current: string;
}

export function BoardTabs({ tabs, current }: Props) {
  const query = new URLSearchParams(
    pairsOf(useSearchParams(), [...SETTING_NAMES, ...FILTER_NAMES, ...ORDER_NAMES]),
  );

  return (
    <TabStrip label="Views" current={current}>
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
    </TabStrip>
  );
}
