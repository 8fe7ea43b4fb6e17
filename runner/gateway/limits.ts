import { MB } from "@/lib/contracts/amounts";

/** For one run. docs/gateway.md states each of these. */
export const LIMITS = {
  requestBytes: 32 * MB,
  requestValues: 2_000_000,
  requestFields: 200,
  requestDepth: 200,
  heldBytes: 128 * MB,
  replyBytes: 64 * MB,
  calls: 128,
  connections: 512,
  connectSec: 30,
  /** A model may think for long before an unstreamed reply. */
  silenceSec: 3600,
};
