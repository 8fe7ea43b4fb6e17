// Apart from the schema, so that a page that only shows a time does not load zod.

/** Takes what `zonedTimeSchema` gives. The clock's seconds are left out where they are zero. */
export function splitZonedTime(time: string): { clock: string; offset: string } {
  return { clock: time.slice(0, 19).replace(/:00$/, ""), offset: time.slice(19) };
}

export const formatOffset = (offset: string) => (offset === "Z" ? "UTC" : `UTC${offset.replace("-", "−")}`);

/** "2026-10-02 00:00 UTC−03:00 (2026-10-02 03:00 UTC)" */
export function formatZonedTime(time: string): string {
  const { clock, offset } = splitZonedTime(time);
  const own = `${clock.replace("T", " ")} ${formatOffset(offset)}`;
  return offset === "Z" ? own : `${own} (${formatUtc(time)})`;
}

export const formatUtc = (time: Date | string) =>
  formatZonedTime(`${new Date(time).toISOString().slice(0, 19)}Z`);
