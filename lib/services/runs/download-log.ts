import { Readable } from "node:stream";
import type { LogSource } from "@/lib/contracts/protocol";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { pacer } from "../jobs/pace";
import { downloadName } from "./access";
import { openLog, readChunks } from "./read-logs";

interface Chunk {
  attempt: number;
  source: LogSource;
  text: string;
}

/** Starts each line with who wrote it, so that an agent cannot pass its words off as the grader's. */
function labeller(): (chunk: Chunk) => string {
  let unfinished: string | null = null;
  return ({ attempt, source, text }) => {
    if (text === "") return "";
    const label = `[${source}${attempt > 1 ? `, attempt ${attempt}` : ""}] `;
    const opening = unfinished === label ? "" : unfinished ? `\n${label}` : label;
    unfinished = text.endsWith("\n") ? null : label;
    return opening + text.replace(/\n(?!$)/g, `\n${label}`);
  };
}

/** All that is stored so far. One source alone comes exactly as it was written. */
export async function downloadLog(ctx: Context, actor: Actor, id: string, source: LogSource | undefined) {
  const { opened, chunks } = await openLog(ctx, actor, id, source);
  const write = source ? ({ text }: Chunk) => text : labeller();
  const pause = pacer();
  async function* pages() {
    for (let after = 0; ; await pause()) {
      const { rows, cut } = await readChunks(ctx, chunks, { after, last: false, limit: 500 });
      yield Buffer.from(rows.map(write).join(""));
      if (!cut) return;
      after = rows.at(-1)!.id;
    }
  }
  return {
    name: downloadName(opened, `${source ? `-${source}` : ""}.log`),
    stream: Readable.from(pages(), { objectMode: false }),
  };
}
