import { NONE } from "@/lib/boards/format";

const RAW = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 5 });

export const formatRaw = (value: number | null) =>
  value === null ? NONE : RAW.format(value).replace("-", "−");

/** Only all is 100% and only none is 0%. */
export function formatShare(share: number | null): string {
  if (share === null) return NONE;
  const percent = Math.round(share * 100);
  return `${share > 1e-9 && share < 1 - 1e-9 ? Math.min(Math.max(percent, 1), 99) : percent}%`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}\u00a0ms`;
  const [size, unit] = ms < 60_000 ? [1000, "s"] : ms < 3_600_000 ? [60_000, "min"] : [3_600_000, "h"];
  return `${Number((ms / size).toFixed(1))}\u00a0${unit}`;
}
