import { formatBytes } from "@/lib/contracts/amounts";
import { metered } from "@/lib/formats/bundle/chunks";
import type { Chunks } from "@/lib/formats/bundle/types";
import { pacedNotice } from "../terminal/progress";

/** Says now and then how many bytes have passed. */
export function withProgress(chunks: Chunks, verb: string): Chunks {
  const tell = pacedNotice();
  return metered(chunks, (bytes) => tell(`${verb} ${formatBytes(bytes)} so far.`));
}
