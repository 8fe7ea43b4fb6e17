import { formatUsd } from "@/lib/boards/format";

/** A call can cost far less than a cent. */
export function formatCost(nanoUsd: number): string {
  const usd = nanoUsd / 1e9;
  if (usd === 0 || usd >= 0.1) return formatUsd(usd);
  return usd < 0.00005 ? "<$0.0001" : `$${usd.toFixed(4)}`;
}

const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export const formatTokens = (count: number) => SHORT.format(count);
