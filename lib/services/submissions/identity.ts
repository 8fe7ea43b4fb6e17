import { entries } from "@/lib/db";

/** Runs that agree in all of these are one entry's. */
export const ENTRY_IDENTITY = [
  entries.labId,
  entries.trackId,
  entries.agentHash,
  entries.model,
  entries.sandboxed,
];
