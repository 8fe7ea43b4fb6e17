import { z } from "zod";
import { timeSchema } from "./common";

const TYPED =
  /^(?<day>\d{4}-\d\d-\d\d)[T ](?<minute>\d\d:\d\d)(?<second>:\d\d)?(?:\.0+)? ?(?<zone>Z|UTC|(?:UTC)?[+-]\d\d(?::?\d\d)?)?$/;
const EXAMPLE = "as in 2026-10-02T00:00-03:00 or 2026-10-02T03:00Z";

function offsetOf(zone: string): string {
  const [, hours = "+00", minutes = "00"] = /([+-]\d\d):?(\d\d)?/.exec(zone) ?? [];
  return Number(hours) === 0 && minutes === "00" ? "Z" : `${hours}:${minutes}`;
}

/** A time to the second that keeps the offset it was given in, since that is how it was announced. */
export const zonedTimeSchema = z
  .string(`must be a date and time with its zone, ${EXAMPLE}`)
  .max(60)
  .transform((text, context) => {
    const parts = TYPED.exec(text.trim().toUpperCase().replace("−", "-"))?.groups;
    if (!parts?.zone) {
      const fault = parts ? "needs its zone" : "must be a date and time with its zone";
      context.addIssue(`${fault}, ${EXAMPLE}`);
      return z.NEVER;
    }
    const time = `${parts.day}T${parts.minute}${parts.second ?? ":00"}${offsetOf(parts.zone)}`;
    if (!timeSchema.safeParse(time).success) context.addIssue(`${text.trim()} is not on the calendar`);
    return time;
  });
