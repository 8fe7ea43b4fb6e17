import type { Clock } from "@/lib/services/context";

export const clock: Clock = { now: () => new Date() };
