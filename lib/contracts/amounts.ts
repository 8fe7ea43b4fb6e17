export const MB = 1024 * 1024;

/** The first use of `Intl` loads its tables, which a short command would feel. */
export const formatCount = (count: number) =>
  Number.isSafeInteger(count)
    ? String(count).replace(/\B(?=(\d{3})+$)/g, ",")
    : count.toLocaleString("en-US");

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export function formatBytes(bytes: number): string {
  const units = ["bytes", "KB", "MB", "GB"];
  let power = 0;
  while (power < units.length - 1 && bytes >= 1024 ** (power + 1)) power++;
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
