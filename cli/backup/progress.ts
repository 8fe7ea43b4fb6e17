import { metered } from "@/lib/formats/bundle/chunks";
import type { Chunks } from "@/lib/formats/bundle/types";
import { formatBytes } from "@/lib/formats/wording";
import { isInteractive, notice } from "../terminal/output";

/** Says now and then how many bytes have passed: often on a terminal, and seldom in a log. */
export function withProgress(chunks: Chunks, verb: string): Chunks {
  const everyMs = isInteractive() ? 5000 : 60_000;
  let last = performance.now();
  return metered(chunks, (bytes) => {
    if (performance.now() - last < everyMs) return;
    last = performance.now();
    notice(`${verb} ${formatBytes(bytes)} so far.`);
  });
}
