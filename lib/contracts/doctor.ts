import { errorCode, messageOf } from "./errors";

export interface HealthVerdict {
  level: "ok" | "warning" | "problem";
  message: string;
  /** Null where there is nothing to do, or the message says what. */
  fix: string | null;
}

export type Diagnosis = HealthVerdict & { check: string };

export const fine = (message: string): HealthVerdict => ({ level: "ok", message, fix: null });
export const warning = (message: string, fix: string | null = null): HealthVerdict => ({
  level: "warning",
  message,
  fix,
});
export const problem = (message: string, fix: string | null = null): HealthVerdict => ({
  level: "problem",
  message,
  fix,
});

/** Why a call failed, to stand inside a sentence. */
export const reasonOf = (error: unknown) =>
  (messageOf(error) || (errorCode(error) ?? "no answer")).trim().replace(/\.$/, "");

type Verdicts = HealthVerdict | HealthVerdict[];

/** What a check throws is a problem that it found, and keeps no other check from running. */
export async function check(name: string, look: () => Verdicts | Promise<Verdicts>): Promise<Diagnosis[]> {
  try {
    return [await look()].flat().map((verdict) => ({ check: name, ...verdict }));
  } catch (error) {
    return [{ check: name, ...problem(messageOf(error)) }];
  }
}
